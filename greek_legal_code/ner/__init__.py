"""Legal named entities: readers, fine-tuning, scores and tagging."""
