"""Verifying, submitting, ranking and publishing results."""
