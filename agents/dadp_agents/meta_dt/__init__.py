"""Meta-DT (Wang et al., 2024) in its zero-shot mode."""
