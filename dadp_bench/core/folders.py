"""The files of a task's folder."""

CARD = "task.yaml"
RECIPE = "recipe.yaml"
EXPERTS = "experts.safetensors"
REFERENCES = "references.yaml"
