"""Behaviour cloning from the current observation: no adaptation."""
