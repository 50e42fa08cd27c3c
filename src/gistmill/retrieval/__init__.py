"""The short list of passages: by words, and by meaning."""
