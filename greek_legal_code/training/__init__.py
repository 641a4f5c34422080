"""What every Trainer run shares. Only `settings` can be imported without torch."""
