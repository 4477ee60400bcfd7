"""Training and scoring many runs from one YAML file."""
