"""Tasks that MuJoCo simulates."""
