# SPDX-License-Identifier: GPL-2.0-only
"""Times Stable-Baselines3 on the shapes of learner-bench.cc.

Prints the benchmark names on one line. Then, for each name on stdin, prints the seconds per update.
"""

import sys
import time

import gymnasium as gym
import torch
from stable_baselines3 import DQN, SAC
from stable_baselines3.common.logger import Logger


class RandomEnv(gym.Env):
    """Random transitions: only the shapes matter for an update's time."""

    def __init__(self, features, action_space):
        self.observation_space = gym.spaces.Box(-1, 1, (features,))
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        state = self.observation_space.sample()
        return state, float(state[0]), False, False, {}


def make_filled_model(algorithm, features, action_space, width, **settings):
    model = algorithm(
        "MlpPolicy",
        RandomEnv(features, action_space),
        buffer_size=10_000,
        learning_starts=10**9,
        policy_kwargs={"net_arch": [width, width]},
        device="cpu",
        **settings,
    )
    model.learn(10_000)
    model.set_logger(Logger(None, []))
    return model


def make_sac(features, actions, width):
    return make_filled_model(SAC, features, gym.spaces.Box(-1, 1, (actions,)), width, ent_coef=0.2)


def time_update(threads, models, batch, updates):
    """Returns seconds per update. One train() call per model is the fastest use of Stable-Baselines3."""
    torch.set_num_threads(threads)
    for model in models:
        model.train(gradient_steps=3, batch_size=batch)
    start = time.perf_counter()
    for model in models:
        model.train(gradient_steps=updates, batch_size=batch)
    return (time.perf_counter() - start) / updates


if __name__ == "__main__":
    dqn = make_filled_model(DQN, 7, gym.spaces.Discrete(2), 256)
    hierarchy = [make_sac(6, 1, 256), dqn, make_sac(8, 61, 256)]
    benchmarks = {
        "Sb3HsacStep/2_cores": (2, hierarchy, 256, 40),
        "Sb3HsacStep/1_core": (1, hierarchy, 256, 40),
        "Sb3SmallSac": (1, [make_sac(3, 1, 64)], 100, 300),
    }
    print(*benchmarks, flush=True)
    for name in sys.stdin:
        print(time_update(*benchmarks[name.strip()]), flush=True)
