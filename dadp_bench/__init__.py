"""dadp-bench: zero-shot adaptation to new bodies. Importing it registers the environments."""

from dadp_bench.envs.registry import register_environments

__version__ = "0.1.0"

register_environments()
