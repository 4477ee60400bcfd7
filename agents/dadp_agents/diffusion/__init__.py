"""End-to-End Diffusion: the diffusion policy of DADP, with no representation."""
