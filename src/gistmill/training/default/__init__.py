"""Fit the default scorer and its stopping rule."""
