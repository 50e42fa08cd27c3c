"""Ratings by people: collecting them, and setting them beside ROUGE."""
