"""Trained models at work. They need NumPy alone, and loading one never runs code."""
