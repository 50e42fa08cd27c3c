"""Choose what to say: budget, redundancy and order."""
