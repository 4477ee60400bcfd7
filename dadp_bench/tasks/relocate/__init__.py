"""Relocate: pick up the ball and hold it at the target."""

from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.adroit import Adroit, length

HAND_JOINTS = 30  # The ball's follow in qpos, x and y first.
BALL_LOW, BALL_HIGH = (-0.15, -0.15), (0.15, 0.3)  # m
TARGET_LOW, TARGET_HIGH = (-0.2, -0.2, 0.15), (0.2, 0.2, 0.35)  # m
LIFTED, NEAR, VERY_NEAR = 0.04, 0.1, 0.05  # m
BALL_TOP_SPEED = 30  # m/s, several times what the hand can give it


class Relocate(Adroit):
    name = "Relocate"
    stock_id = "gymnasium_robotics:AdroitHandRelocate-v1"
    model_file = "adroit_relocate.xml"
    action_size = 30
    observation_text = "30 joints of arm and hand, palm - ball, palm - target, ball - target"
    reward_text = (
        "with d = dist(ball, target): -0.1 dist(palm, ball), plus 1 - 0.5 dist(palm, target) - "
        "0.5 d while the ball is above 0.04 m, plus 10 if d < 0.1 and 20 more if d < 0.05. "
        "`at_goal` is d < 0.1"
    )

    def furnish(self, spec: mujoco.MjSpec) -> None:
        spec.geom("sphere").solref = [0.01, 1]  # ODRL's value.
        spec.body("Object").add_site(name="ball", group=5)
        marker = spec.site("target")
        looks = {"size": marker.size.copy(), "rgba": marker.rgba.copy()}
        spec.delete(marker)
        spec.worldbody.add_body(name="target", mocap=True).add_site(name="target", **looks)

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        positions = model.qpos0.copy()
        positions[HAND_JOINTS : HAND_JOINTS + 2] = rng.uniform(BALL_LOW, BALL_HIGH)
        return np.concatenate((positions, np.zeros(model.nv), rng.uniform(TARGET_LOW, TARGET_HIGH)))

    def _points(self, sim: Sim) -> list[np.ndarray]:
        return [self.site(sim, name) for name in ("S_grasp", "ball", "target")]

    def observe(self, sim: Sim) -> np.ndarray:
        palm, ball, target = self._points(sim)
        parts = sim.qpos[..., :HAND_JOINTS], palm - ball, palm - target, ball - target
        return np.concatenate(parts, axis=-1, dtype=np.float32)

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        palm, ball, target = self._points(sim)
        distance = length(ball - target)
        carrying = (1 - 0.5 * length(palm - target) - 0.5 * distance) * (ball.T[2] > LIFTED)
        bonus = 10 * (distance < NEAR) + 20 * (distance < VERY_NEAR)
        return carrying + bonus - 0.1 * length(palm - ball), distance < 0  # It never ends.

    def at_goal(self, sim: Sim) -> Any:
        return length(self.site(sim, "ball") - self.site(sim, "target")) < NEAR

    def fault(self, domain: Domain, states: np.ndarray, leeway: float = 1) -> str:
        speed = length(states[:, self.layout.nq + HAND_JOINTS :][:, :3]).max()
        if speed > leeway * BALL_TOP_SPEED:
            return f"the ball flew off at {speed:.0f} m/s"
        return super().fault(domain, states, leeway)

    def expert_trainer(self) -> Any:
        from dadp_bench.tasks.relocate.training import RelocateTrainer

        return RelocateTrainer(self)
