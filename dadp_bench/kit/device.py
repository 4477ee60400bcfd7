"""Choosing where torch computes."""

import torch

from dadp_bench.plumbing.errors import InputError


def checked_device(name: str) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        torch.zeros(1, device=device).item()
    except RuntimeError, AssertionError, ImportError:  # Each backend fails in its own way.
        raise InputError(
            f"The device {name!r} is not available to torch here. Use --device cpu, or install a "
            "build of torch for your accelerator."
        ) from None
    return device
