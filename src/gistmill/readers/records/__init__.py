"""Files of many records: exports from literature databases, tables and JSON Lines."""
