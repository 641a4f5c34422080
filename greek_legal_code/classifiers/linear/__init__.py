"""The default method: hashed TF-IDF blocks and linear SVMs for all levels, in compiled loops."""
