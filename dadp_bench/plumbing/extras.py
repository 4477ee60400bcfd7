"""The packages that the default install leaves out."""

import importlib.util

from dadp_bench.plumbing.errors import InputError

EXTRAS = {
    "torch": "train",
    "onnxscript": "train",
    "sklearn": "train",
    "tensorboard": "tensorboard",
    "ray": "ray",
    "imageio_ffmpeg": "video",
}


class MissingExtraError(InputError, ImportError):
    def __init__(self, module: str) -> None:
        extra = EXTRAS[module]
        super().__init__(
            f"This needs {module}, from the extra [{extra}]. In a clone of dadp-bench, run: "
            f'pip install ".[{extra}]"'
        )


def require(*modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(module)


def as_missing_extra(error: BaseException) -> MissingExtraError | None:
    """If `error` says that one of these packages is missing."""
    if isinstance(error, MissingExtraError):
        return error
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    package = (name or "").partition(".")[0]
    is_missing = package in EXTRAS and importlib.util.find_spec(package) is None
    return MissingExtraError(package) if is_missing else None
