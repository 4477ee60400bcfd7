"""The second stage, PPO (Schulman et al., 2017), with a critic that is told the body."""

from functools import partial

import torch
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.rma.config import Reinforcement, Style
from dadp_agents.rma.model import Rma
from dadp_agents.rma.rollout import Player, Steps, transitions
from dadp_agents.rma.teacher import agent_of
from dadp_bench.kit import OnlineRun, Soap

RATE_CHANGE = 0.5, 1.5
"""The bounds of its factor from one round to the next."""
FASTEST_RATE = 3e-3
"""Saturated actions hardly change at any rate, so steering alone would raise it without end."""
STEERING_STRIDE = 7


def advantages(
    rewards: Tensor, values: Tensor, following: Tensor, steps: Steps, config: Reinforcement
) -> Tensor:
    """(T, B). An episode that is only cut goes on in the value of the state that it reached."""
    errors = rewards + config.discount * (1 - steps.fell) * following - values
    carried = config.discount * config.trace * (1 - steps.ended)
    for step in reversed(range(len(errors) - 1)):
        errors[step] += carried[step] * errors[step + 1]
    return errors


def style_pay(steps: Steps, model: Rma, style: Style) -> Tensor:
    """(T, B). It is never below 0, or a robot that struggles would rather fall."""
    actions = steps.actions.clamp(-1, 1)
    charged = (steps.reached * model.scale + model.mean)[..., : len(style.states)]
    costs = charged.square() @ charged.new_tensor(style.states[: charged.shape[2]])
    costs += style.effort * actions.square().mean(dim=2)
    costs[1:] += style.jerk * actions.diff(dim=0).square().mean(dim=2) * (1 - steps.ended[:-1])
    return (style.bonus - costs).clamp(min=0)


class Ppo(nn.Module):
    actor_rate: Tensor

    def __init__(self, model: Rma, parameters: int, usual_reward: float) -> None:
        super().__init__()
        self.model, self._config, width = model, model.config.reinforcement, model.config.width
        self.critic = mlp(model.sizes[0] + parameters, width, width, 1)
        self._gain = (1 - self._config.discount) / usual_reward  # Values are about 1.
        self.register_buffer("actor_rate", torch.tensor(self._config.first_rate))

    def value(self, states: Tensor, bodies: Tensor) -> Tensor:
        return self.critic(torch.cat((states[..., : self.model.sizes[0]], bodies), dim=-1))[..., 0]

    @torch.no_grad()
    def lessons(self, steps: Steps) -> list[Tensor]:
        values, following = (self.value(one, steps.bodies) for one in (steps.inputs, steps.reached))
        cap = self._config.reward_cap
        rewards = self._gain * (steps.rewards if cap is None else steps.rewards.clamp(max=cap))
        if self._config.style:
            rewards += self._gain * style_pay(steps, self.model, self._config.style)
        gains = advantages(rewards, values, following, steps, self._config)
        standardised = (gains - gains.mean()) / (gains.std(correction=0) + 1e-8)
        means = self.model(steps.inputs)
        columns = steps.inputs, steps.actions, means, standardised, values + gains
        return [*(column.flatten(0, 1) for column in columns), *transitions(self.model, steps)]

    def losses(self, lessons: list[Tensor], noise: float, warming: bool) -> dict[str, Tensor]:
        inputs, actions, old_means, gains, returns, rows, reached, bodies, received = lessons
        losses = {"critic": (self.value(inputs, bodies) - returns).square().mean()}
        if not warming:
            misses, clip = (actions - self.model(inputs)).square().sum(dim=1), self._config.clip
            old_misses = (actions - old_means).square().sum(dim=1)
            ratio = ((old_misses - misses) / (2 * noise**2)).clamp(max=5).exp()
            losses["actor"] = (
                -(gains * ratio).minimum(gains * ratio.clamp(1 - clip, 1 + clip)).mean()
            )
            if self.model.estimator:
                losses["estimate"] = self.model.guess_loss(rows, reached, bodies, received)
        return losses | {"loss": torch.stack([*losses.values()]).sum()}

    @torch.no_grad()
    def steer(self, lessons: list[Tensor], noise: float, wanted: float) -> Tensor:
        """Measure the round's divergence, which grows with the square of the rate, and adapt."""
        inputs, _, old_means = (one[::STEERING_STRIDE] for one in lessons[:3])
        found = (self.model(inputs) - old_means).square().sum(dim=1).mean() / (2 * noise**2)
        self.actor_rate *= (wanted / found).sqrt().clamp(*RATE_CHANGE)
        self.actor_rate.clamp_(max=FASTEST_RATE)
        return found


def reinforce(model: Rma, run: OnlineRun, usual: float) -> None:
    """`usual` is the size of a step's reward."""
    config, task = model.config.reinforcement, run.request.task
    ppo = Ppo(model, len(task.parameters), usual).to(model.mean.device)
    rates: dict[nn.Module, float] = {ppo.critic: config.critic_rate}
    if model.estimator and model.config.estimate:
        rates[model.estimator] = model.config.estimate.learning_rate
        if model.wiring:
            rates[model.wiring] = model.config.estimate.learning_rate
    parts = [model.actor, *rates]
    optimiser = Soap([{"params": part.parameters()} for part in parts])
    selection = {
        "validate": lambda: run.score(agent_of(model, task, {})),
        "validate_every": config.validate_every,
    }
    loop = run.loop("policy", ppo, optimiser, config.rounds, **selection)
    options = {
        "drawn": config.drawn,
        "longest": config.longest,
        "sensor_noise": config.sensor_noise,
    }
    arena = run.arena(
        f"policy-{loop.done}", config.slots, plain_wiring=model.config.plain_wiring, **options
    )
    player = Player(model, arena, task)

    for number in run.rounds(loop, arena):
        done = number / config.rounds
        noise = config.noise + done * (config.final_noise - config.noise)
        present = float(ppo.actor_rate), *(rate * (1 - done) for rate in rates.values())
        for group, rate in zip(optimiser.param_groups, present, strict=True):
            group["lr"] = rate
        steps = player.play(config.steps, partial(torch.normal, std=noise))
        lessons = ppo.lessons(steps)
        loop.log(reward=steps.rewards.mean(), falls=steps.fell.sum())
        for _ in range(config.epochs):
            for chosen in torch.randperm(len(lessons[0])).split(config.batch):
                losses = ppo.losses([one[chosen] for one in lessons], noise, number < config.warmup)
                optimiser.zero_grad()
                losses["loss"].backward()
                for part in parts:
                    nn.utils.clip_grad_norm_(part.parameters(), 1)
                optimiser.step()
                loop.log(**losses)
        if number >= config.warmup:
            found = ppo.steer(lessons, noise, config.divergence * (1 - done))
            loop.log(divergence=found, actor_rate=present[0])
