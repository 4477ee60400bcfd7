"""UNICORN (Li et al., 2024): FOCAL, whose z must also predict what each action leads to."""
