"""Write an answer as prose, and check each sentence against its sources."""
