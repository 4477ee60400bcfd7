"""Behaviour cloning that is told the true body: privileged."""
