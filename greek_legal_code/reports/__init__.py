"""Tables for the terminal, and HTML reports that need no script and no network."""
