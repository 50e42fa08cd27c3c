"""Turn files into documents; one module a format, chosen by content."""
