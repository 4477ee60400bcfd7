"""Minari datasets: building, loading, verifying and sharing them."""
