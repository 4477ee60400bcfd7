"""The agent `dadp`: a checkpoint behind the benchmark's interface."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from dadp_agents.common.device import checked_device
from dadp_agents.common.history import History
from dadp_agents.common.windows import Scaling
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.model import Dadp
from dadp_bench import InputError, TaskInfo, load_checkpoint, parse_settings

SHIPPED = Path(__file__).parent / "weights"


class DadpAgent:
    """Cold start: the context is the current episode's last steps, padded at first."""

    def __init__(self, model: Dadp, settings: dict[str, Any]) -> None:
        self.model, self._settings = model.eval(), settings
        self._device = model.mean.device
        self._mean, self._scale = model.mean.cpu().numpy(), model.scale.cpu().numpy()

    def describe(self) -> dict[str, Any]:
        return self._settings

    def reset(self, batch_size: int, seed: int) -> None:
        self._history = History(batch_size, self.model.config.history, *self.model.sizes)
        self._generator = torch.Generator(self._device).manual_seed(seed)

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._history.observe((obs - self._mean) / self._scale, first)
        with torch.inference_mode():
            rows = torch.from_numpy(self._history.rows).to(self._device)
            actions = self.model.act(rows, self._generator).cpu().numpy()
        self._history.record(actions)
        return actions


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    """The agent in `checkpoint`, or else the shipped one."""
    folder = checkpoint or SHIPPED / task.name.lower()
    if checkpoint is None and not folder.exists():
        raise InputError(
            f"No dadp checkpoint is shipped for {task.name}. Give one with --checkpoint."
        )
    manifest, weights = load_checkpoint(folder, "dadp", task.name)
    config = parse_settings(Config, manifest.config, f"the checkpoint {folder}")
    try:
        scaling = Scaling(*(weights[name] for name in Scaling._fields))
        model = Dadp(config, task.action_space.shape[0], scaling)
        model.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    except (KeyError, RuntimeError):
        raise InputError(
            f"The weights in {folder} do not fit its settings. Restore its checkpoint.json."
        ) from None
    return DadpAgent(model.to(checked_device(device)), manifest.model_dump(exclude={"format"}))
