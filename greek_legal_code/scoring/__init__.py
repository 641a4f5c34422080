"""Metrics, written once for every method."""
