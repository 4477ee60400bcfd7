"""A policy that estimates its body, trained in the simulator, after RMA (Kumar et al., 2021)."""
