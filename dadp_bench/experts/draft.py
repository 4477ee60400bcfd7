"""Cheaper physics for the early stages of training. Nothing is selected or measured on it."""

import copy
import functools

import mujoco

from dadp_bench.envs.domains import Domain, shared_model
from dadp_bench.envs.vector import DomainVectorEnv


@functools.cache
def _draft_model(domain: Domain) -> mujoco.MjModel:
    model = copy.copy(shared_model(domain))
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
    return model


class DraftVectorEnv(DomainVectorEnv):
    """Euler steps, which take a quarter of the work of the Runge-Kutta steps of most tasks."""

    def _model(self, domain: Domain) -> mujoco.MjModel:
        return _draft_model(domain)
