"""Training: the only package that imports torch or scikit-learn."""
