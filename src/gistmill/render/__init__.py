"""Show an answer as text, Markdown, JSON or HTML."""
