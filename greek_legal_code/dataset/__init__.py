"""Sources of labelled acts, their splits, and the Hugging Face dataset that is built from them."""
