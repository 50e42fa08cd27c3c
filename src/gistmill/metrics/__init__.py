"""ROUGE, for labels, rewards and evaluation alike."""
