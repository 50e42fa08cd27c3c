"""Language: layout, sentences, terms."""
