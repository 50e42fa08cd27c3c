"""Build and refresh a library file."""
