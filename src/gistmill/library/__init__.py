"""The SQLite store that every search goes through."""
