"""The files of a task's folder."""

FOLDER_MODULE = "dadp_bench_folder_"
"""How the module of a task's folder begins, if that was opened by its path."""

CLASS = "__init__.py"
CARD = "task.yaml"
RECIPE = "recipe.yaml"
MEDIUM = "medium.safetensors"
EXPERTS = "experts.safetensors"
REFERENCES = "references.yaml"
