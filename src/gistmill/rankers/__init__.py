"""Score sentences for a question; one module a method."""
