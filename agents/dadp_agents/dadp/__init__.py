"""DADP: Domain Adaptive Diffusion Policy (Wang, Liu et al.), Algorithm 1."""
