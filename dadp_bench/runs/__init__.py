"""Training, scoring and sweeping, as library functions."""
