"""Data sets as their authors published them, recognised by content."""
