"""`kalman`, from top to bottom. This is the code that trains and acts.

Each training body has a free code w of K numbers. What follows a state s and an action a is linear
in that code, and the policy is nearly so:

    y = f(s, a) + F(s, a) w + noise of spread σ(s, a)                                         (1)
    a = tanh(g(s, w) + G(s, w) w)                                                             (2)

Here y is the state's change and the reward. Because (1) is linear in w, a Kalman filter (Kalman,
1960) gives a belief N(m, P) about a new body's code. At each step:

    P ← (1 - q) P + q I                        the body may have changed                      (3)
    r = σ² / τ · (1 + z² / 4)                  z is the error in its expected spreads         (4)
    P ← (P⁻¹ + Fᵀ F / r)⁻¹,  m ← m + P Fᵀ (y - f - F m) / r                                   (5)

The filter works on codes that are whitened, so its prior is N(0, I). An action is only a cause in
(1), and never evidence: the agent cannot confirm a guess by acting on it. It acts on

    w = m + 0.9ᵗ P ε,  ε ~ N(0, I)             t steps into the episode                       (6)

which starts as a draw from the prior (Thompson, 1933), and so tries the body out. It fades to the
mean as the filter grows sure, and also with time, since some of a code may never show.

1. `Codes` learns the codes, (1) and (2) together.
2. `Kalman.filter_losses` learns the trust τ and the forgetting q, through the filter.
3. `Kalman.policy_losses` trains (2) again, on the filter's own estimates.

With `linear_in_action`, f and F are linear in a. With `linear_in_code`, g and G do not read w.

`choice.py` then checks on `IID` and `Val` whether less trust does better.

The linear last layer is that of ALPaCA (Harrison et al., 2018) and of function encoders (Ingebrand
et al., 2024). Equation (4) is one step of the reweighting that Student's t noise asks for.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.kalman.config import Config
from dadp_bench.kit import Model, Scaling

FREEDOM = 4
"""Of the noise's t distribution. Contacts give errors that a Gaussian would chase."""
LEAST_SPREAD = 0.03
FARTHEST_STATE = 8
"""In standard deviations. The networks know nothing of states beyond."""
DRAW_DECAY = 0.9
CODE_PACE = 7
"""How much faster than the networks' weights the codes move."""
LARGEST_SWEPT = 12


class Prediction(NamedTuple):
    """Equation (1), for D outputs."""

    mean: Tensor  # f (..., D)
    basis: Tensor  # F (..., D, K)
    spread: Tensor  # σ (..., D)

    def error(self, outcome: Tensor, code: Tensor) -> Tensor:
        return outcome - self.mean - (self.basis @ code[..., None])[..., 0]


class Belief(NamedTuple):
    mean: Tensor  # m (B, K)
    covariance: Tensor  # P (B, K, K)


def updated(
    belief: Belief, prediction: Prediction, outcome: Tensor, trust: Tensor, forgetting: Tensor
) -> Belief:
    """Equations (3) to (5). `outcome` is y (B, D)."""
    basis, prior = prediction.basis, torch.eye(belief.mean.shape[1], device=outcome.device)
    covariance = (1 - forgetting) * belief.covariance + forgetting * prior
    error, noise = prediction.error(outcome, belief.mean), prediction.spread.square() / trust
    expected = noise + ((basis @ covariance) * basis).sum(dim=2)
    noise = noise * (1 + error.square() / expected / FREEDOM)
    # One transition may settle some directions and say nothing of others, which float32 would blur.
    evidence = (torch.cat((basis, error[..., None]), dim=2) * noise.rsqrt()[..., None]).double()
    products = evidence.mT[:, :-1] @ evidence  # Fᵀ F / r, and then the column Fᵀ (y - f - F m) / r
    covariance = inverse(inverse(covariance.double()) + products[..., :-1])
    move = (covariance @ products[..., -1:])[..., 0]
    return Belief(belief.mean + move.float(), covariance.float())


def inverse(matrices: Tensor) -> Tensor:
    """Of positive definite matrices (B, K, K). ONNX has no such operator, so it gets `halved`."""
    return halved(matrices) if torch.compiler.is_exporting() else torch.linalg.inv_ex(matrices)[0]


def halved(matrices: Tensor) -> Tensor:
    """Their inverses by Schur's complement, which leaves most of the work to matrix products."""
    if matrices.shape[1] <= LARGEST_SWEPT:
        return swept(matrices)
    half = matrices.shape[1] // 2
    first, joint = halved(matrices[:, :half, :half]), matrices[:, :half, half:]
    carried = first @ joint
    second = halved(matrices[:, half:, half:] - joint.mT @ carried)
    corner = -carried @ second
    upper = torch.cat((first - corner @ carried.mT, corner), dim=2)
    whole = torch.cat((upper, torch.cat((corner.mT, second), dim=2)), dim=1)
    return (whole + whole.mT) / 2  # Or else the filter would amplify its rounding, step by step.


def swept(matrices: Tensor) -> Tensor:
    """Their inverses by the sweep operator (Goodnight, 1979), with the batch as the last axis."""
    identity = torch.eye(matrices.shape[1], dtype=matrices.dtype, device=matrices.device)[..., None]
    table = matrices.permute(1, 2, 0)
    scale = (table * identity).sum(dim=0).rsqrt()  # A diagonal of ones keeps the rounding small.
    scale = scale[:, None] * scale
    table = table * scale
    for pivot, unit in enumerate(identity):
        column = table[pivot] - unit
        table = table - column[:, None] * (column / table[pivot, pivot])
    return ((2 * identity - table) * scale).permute(2, 0, 1)


class Kalman(Model):
    reward_scaling: Tensor
    prior_root: Tensor
    """(K, K): from a whitened code to a code."""
    few_codes: Tensor
    commits: Tensor
    """1 if it acts on the nearest of `few_codes`. Between two bodies, the data shows no others,
    and a blend of two ways to grasp is no way to grasp."""

    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(action_size, scaling)
        self.config, size, states = config, config.code_size, self.sizes[0]
        self._gains = action_size * config.linear_in_action  # Outputs for each part of y.
        model_inputs = states + action_size - self._gains
        policy_inputs = states + size * (not config.linear_in_code)
        model_outputs = (states + 1) * (size + 2 + self._gains)
        model_layers = model_inputs, *[config.model_width] * 2, model_outputs
        policy_layers = policy_inputs, *[config.policy_width] * 2, action_size * (size + 1)
        self.world = mlp(*model_layers, activation=nn.SiLU)
        if config.linear_in_action:
            self.mixing = nn.Linear(action_size, action_size * (size + 1), bias=False)
        if config.linear_reward:
            self.reward_terms = nn.Linear(2 * states + 1, size + 1)
        self.actor = mlp(*policy_layers, activation=nn.SiLU)
        # The logarithm of τ, for each output and for all, and the logit of q.
        starts = {
            "each": torch.zeros(states + 1),
            "all": torch.tensor(-1.0),
            "q": torch.tensor(-4.5),
        }
        self.doubts = nn.ParameterDict(starts)
        self.register_buffer("reward_scaling", torch.tensor([0.0, 1.0]))
        self.register_buffer("prior_root", torch.eye(size))
        self.register_buffer("few_codes", torch.zeros(config.few_bodies, size))
        self.register_buffer("commits", torch.zeros(()))
        # The memory: the steps taken, the last state and action, m and P.
        self._parts = 1, states, action_size, size, size * size
        self.state_size, self.noise_size = sum(self._parts), size

    def outcome(self, states: Tensor, reached: Tensor, rewards: Tensor) -> Tensor:
        """y (..., S + 1), standardised."""
        rewards = (rewards - self.reward_scaling[0]) / self.reward_scaling[1]
        return torch.cat(((reached - states) / self.change_scale, rewards[..., None]), dim=-1)

    def predict(self, states: Tensor, actions: Tensor, reached: Tensor) -> Prediction:
        """Equation (1)."""
        inputs = states.clamp(-FARTHEST_STATE, FARTHEST_STATE)
        if not self.config.linear_in_action:
            inputs = torch.cat((inputs, actions), dim=-1)
        output = self.world(inputs).unflatten(-1, (self.sizes[0] + 1, -1))
        terms, spread = output[..., : self.config.code_size + 1], output[..., -1]  # f and F; σ
        if self.config.linear_in_action:  # The code mixes the actions, and the state sets a gain.
            mixed = self.mixing(actions).unflatten(-1, (self._gains, -1))
            terms = terms + output[..., -1 - self._gains : -1] @ mixed
        if self.config.linear_reward:
            effort = actions.square().mean(dim=-1, keepdim=True)
            features = torch.cat((reached, (reached - states) / self.change_scale, effort), dim=-1)
            terms = torch.cat((terms[..., :-1, :], self.reward_terms(features)[..., None, :]), -2)
        return Prediction(terms[..., 0], terms[..., 1:], F.softplus(spread) + LEAST_SPREAD)

    def action(self, states: Tensor, codes: Tensor) -> Tensor:
        """Equation (2)."""
        inputs = states.clamp(-FARTHEST_STATE, FARTHEST_STATE)
        if not self.config.linear_in_code:
            inputs = torch.cat((inputs, codes), dim=-1)
        output = self.actor(inputs).unflatten(-1, (self.sizes[1], -1))
        return (output * F.pad(codes, (1, 0), value=1.0)[..., None, :]).sum(dim=-1).tanh()

    def prior(self, count: int) -> Belief:
        identity = torch.eye(self.config.code_size, device=self.mean.device)
        return Belief(identity.new_zeros(count, len(identity)), identity.expand(count, -1, -1))

    def observe(
        self, belief: Belief, states: Tensor, actions: Tensor, reached: Tensor, rewards: Tensor
    ) -> Belief:
        """The belief after one transition in each slot."""
        mean, basis, spread = self.predict(states, actions, reached)
        prediction = Prediction(mean, basis @ self.prior_root, spread)
        trust, forgetting = (
            (self.doubts["each"] + self.doubts["all"]).exp(),
            self.doubts["q"].sigmoid(),
        )
        return updated(
            belief, prediction, self.outcome(states, reached, rewards), trust, forgetting
        )

    def estimate(self, belief: Belief) -> Tensor:
        return belief.mean @ self.prior_root.T

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        belief, steps = self.believed(states, reward, memory), memory[:, :1]
        action = self.action(states, self.chosen_code(belief, DRAW_DECAY**steps * noise))
        return action, self.remembered(memory, states, action, belief)

    def believed(self, states: Tensor, reward: Tensor, memory: Tensor) -> Belief:
        """On arriving at `states`. An episode begins with the prior."""
        steps, last_states, last_action, mean, covariance = memory.split(self._parts, dim=1)
        prior, is_first = self.prior(1), steps == 0

        def or_prior(belief: Belief) -> Belief:
            covariance = torch.where(is_first[..., None], prior.covariance, belief.covariance)
            return Belief(torch.where(is_first, prior.mean, belief.mean), covariance)

        belief = or_prior(Belief(mean, covariance.unflatten(1, (-1, mean.shape[1]))))
        return or_prior(self.observe(belief, last_states, last_action, states, reward))

    def remembered(self, memory: Tensor, states: Tensor, action: Tensor, belief: Belief) -> Tensor:
        parts = memory[:, :1] + 1, states, action, belief.mean, belief.covariance.flatten(1)
        return torch.cat(parts, dim=1)

    def chosen_code(self, belief: Belief, noise: Tensor) -> Tensor:
        """Equation (6), or the nearest of a few codes."""
        drawn = (belief.mean + (belief.covariance * noise[:, None]).sum(dim=2)) @ self.prior_root.T
        distances = (self.estimate(belief)[:, None] - self.few_codes).square().sum(dim=2)
        # The prior's mean is equally far from two codes, and rounding must not choose.
        ties = 1e-3 * torch.arange(len(self.few_codes), device=noise.device)
        nearest = self.few_codes[(distances + ties).argmin(dim=1)]
        return torch.where(self.commits > 0, nearest, drawn)

    @torch.no_grad()
    def adopt(self, codes: Tensor) -> None:
        """Take the prior from the training bodies' codes (N, K), whose mean is 0."""
        floor = 1e-4 * torch.eye(codes.shape[1], device=codes.device)
        self.prior_root.copy_(torch.linalg.cholesky(codes.T @ codes / len(codes) + floor))
        self.few_codes.copy_(codes[torch.arange(len(self.few_codes)) % len(codes)])
        self.commits.fill_(len(codes) <= len(self.few_codes))

    def blurred(self, states: Tensor, reached: Tensor) -> tuple[Tensor, Tensor]:
        """With sensor noise. Each row has a level of its own, and most have very little."""
        levels = torch.rand(len(states), *[1] * (states.ndim - 1), device=states.device) ** 4
        spread = self.config.sensor_noise * levels
        return states + spread * torch.randn_like(states), reached + spread * torch.randn_like(
            states
        )

    def filter_losses(
        self, states: Tensor, actions: Tensor, reached: Tensor, rewards: Tensor, right: Tensor
    ) -> dict[str, Tensor]:
        """Stage 2: the policy's error when it acts on the filter's mean. All are (B, T, ...)."""
        transitions = zip(
            *(part.unbind(1) for part in (*self.blurred(states, reached), actions, rewards)),
            strict=True,
        )
        belief, estimates = self.prior(len(states)), []
        for before, after, action, reward in transitions:
            estimates.append(self.estimate(belief))
            belief = self.observe(belief, before, action, after, reward)
        return {"loss": F.l1_loss(self.action(states, torch.stack(estimates, dim=1)), right)}

    def policy_losses(
        self, states: Tensor, codes: Tensor, right: Tensor, jitter: float
    ) -> dict[str, Tensor]:
        """Stage 3. `codes` are what the filter had made of the episode up to each state."""
        codes = codes + jitter * torch.randn_like(codes)
        return {"loss": F.l1_loss(self.action(states, codes), right)}


class Codes(nn.Module):
    """Stage 1: the two networks, with a code for each training body. Only their spread is kept."""

    def __init__(self, model: Kalman, bodies: int) -> None:
        super().__init__()
        self.model = model
        # Flat, so that SOAP does not rotate one body's code into another's.
        self.table = nn.Parameter(0.1 / CODE_PACE * torch.randn(bodies * model.config.code_size))

    def forward(self) -> Tensor:
        codes = CODE_PACE * self.table.view(-1, self.model.config.code_size)
        return codes - codes.mean(dim=0)

    def losses(
        self,
        states: Tensor,
        actions: Tensor,
        reached: Tensor,
        rewards: Tensor,
        right: Tensor,
        bodies: Tensor,
    ) -> dict[str, Tensor]:
        model, config, table = self.model, self.model.config.codes, self()
        codes = table[bodies]
        told = codes.detach().lerp(codes, config.imitation_share)
        told = told + config.jitter * torch.randn_like(codes)
        imitation = F.l1_loss(model.action(states, told), right)

        half = slice(None, None, 2)  # The model needs fewer examples than the policy.
        before, after = model.blurred(states[half], reached[half])
        prediction = model.predict(before, actions[half], after)
        near = codes[half] + 0.3 * config.jitter * torch.randn_like(codes[half])
        errors = prediction.error(model.outcome(before, after, rewards[half]), near)
        surprise = (FREEDOM + 1) / 2 * torch.log1p((errors / prediction.spread).square() / FREEDOM)
        likelihood = (surprise + prediction.spread.log()).mean()

        # A penalty on each dimension's norm switches off those that are not needed.
        size = (table.square().mean(dim=0) + 1e-6).sqrt().sum()
        loss = likelihood + config.imitation_weight * imitation + config.sparsity * size
        return {"loss": loss, "likelihood": likelihood, "imitation": imitation}
