"""Spread work over cores or a cluster, and keep a crash from spreading."""
