"""Ask a question of your own documents and get a short, cited answer."""
