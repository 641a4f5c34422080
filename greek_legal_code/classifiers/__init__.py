"""Classifiers for the taxonomy: one interface, and one module or folder for each method."""
