"""Data sets, and answering and scoring them."""
