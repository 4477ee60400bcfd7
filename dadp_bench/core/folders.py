"""The files of a task's folder."""

CARD = "task.yaml"
RECIPE = "recipe.yaml"
MEDIUM = "medium.safetensors"
EXPERTS = "experts.safetensors"
REFERENCES = "references.yaml"
