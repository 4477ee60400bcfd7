"""FOCAL (Li et al., 2021): an encoder trained by metric learning, then offline SAC."""
