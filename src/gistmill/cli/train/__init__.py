"""`gistmill train`, with a command for each kind of model."""
