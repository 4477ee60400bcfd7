"""CORRO (Yuan and Lu, 2022): a contrastive transition encoder, then offline SAC."""
