"""The command line: thin doors onto the pipeline."""
