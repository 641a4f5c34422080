"""Scoring saved models of any kind."""
