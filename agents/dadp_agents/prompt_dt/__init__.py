"""Prompt-DT (Xu et al., 2022), prompted with its own recent history."""
