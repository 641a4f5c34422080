"""Searches and repeated seeds, for every kind of model. Nothing here imports torch."""
