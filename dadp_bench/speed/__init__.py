"""`dadp-bench speed`: how fast the benchmark runs, beside its peers and the physics limit."""
