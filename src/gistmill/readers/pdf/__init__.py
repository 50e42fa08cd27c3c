"""Recover paragraphs in reading order from the positioned glyphs of a PDF."""
