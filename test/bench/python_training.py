"""Benchmarks of training: python_training.py vector | ppo | weights.

`ppo` runs the program that the environment variable COGNITIVE_PROGRAM names.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import cognitive_rl

CELL = "cognitive_rl/Cell-v0"


def compare_vector_environments() -> None:
    """Times whole episodes of 64 environments, with their resets, alternating the implementations."""
    modes = ("vector_entry_point", "sync")
    environments = {mode: gymnasium.make_vec(CELL, 64, vectorization_mode=mode) for mode in modes}
    actions = np.random.default_rng(1).uniform(-1, 1, (1000, *environments["sync"].action_space.shape))
    actions = actions.astype(np.float32)
    rates: dict[str, list[float]] = {mode: [] for mode in modes}
    for seed in range(3):
        for mode, envs in environments.items():
            start = time.perf_counter()
            envs.reset(seed=64 * seed)
            for action in actions:
                envs.step(action)
            rates[mode].append(64 * len(actions) / (time.perf_counter() - start))
    native, sync = (statistics.median(rates[mode]) for mode in modes)
    print(f"steps/s: native {native:.0f}, SyncVectorEnv {sync:.0f}, ratio {native / sync:.2f}")


def time_sb3_ppo(scenario: str, count: int, thread_count: int) -> float:
    """Returns SB3's steps per second with `ppo`'s network and hyperparameters, on the native environments."""
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import VecEnv

    class NativeVecEnv(VecEnv):
        """Faster than DummyVecEnv. All episodes end together."""

        def __init__(self) -> None:
            self.envs = cognitive_rl.CognitiveVectorEnv(scenario, count)
            super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

        def reset(self) -> Any:
            return self.envs.reset()[0]

        def step_async(self, actions: Any) -> None:
            self.actions = actions

        def step_wait(self) -> Any:
            observations, rewards, terminated, truncated, _ = self.envs.step(self.actions)
            ended = terminated | truncated
            return self.reset() if ended.any() else observations, rewards, ended, [{}] * count

        def get_attr(self, *arguments: Any) -> list[None]:
            return [None] * count

        close = set_attr = env_method = env_is_wrapped = get_attr

    torch.set_num_threads(thread_count)
    model = PPO(
        "MlpPolicy",
        NativeVecEnv(),
        n_steps=2048 // count,
        batch_size=256,
        n_epochs=4,
        policy_kwargs={"net_arch": [64, 64], "activation_fn": torch.nn.ReLU},
        device="cpu",
    )
    model.learn(2048)
    start = time.perf_counter()
    model.learn(8 * 2048, reset_num_timesteps=False)
    return 8 * 2048 / (time.perf_counter() - start)


def time_own_ppo(scenario: str) -> float:
    """Returns `ppo`'s steps per second, with the episode length of the Python environments."""
    prefix = "--ns3::cognitive::PpoScheduler::"
    options = "--scheduler=ppo --level=slot --eval=1 --references=false --quiet".split()
    options += [prefix + "ActionMode=continuous"]
    if scenario == "swipt":
        slot_count = 10240 * 30
        options += ["--train=10240"]
    else:
        slot_count = 192_000
        options += [f"--train={slot_count}", prefix + "EpisodeSlots=1000"]
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(
            [os.environ["COGNITIVE_PROGRAM"], scenario, *options, f"--out={directory}"], check=True
        )
        seconds: float = json.loads(Path(directory, "summary.json").read_text())["train_seconds"]
    return slot_count / seconds


def compare_ppo() -> None:
    """Alternates the two implementations, and prints the medians of three repetitions."""
    settings = [(count, threads) for count in (16, 64, 256, 1024) for threads in (1, 2)]
    for scenario in ("swipt", "cell"):
        own_rates = []
        rates: dict[tuple[int, int], list[float]] = {setting: [] for setting in settings}
        for _ in range(3):
            own_rates.append(time_own_ppo(scenario))
            for setting in settings:
                rates[setting].append(time_sb3_ppo(scenario, *setting))
        own = statistics.median(own_rates)
        medians = {setting: round(statistics.median(values)) for setting, values in rates.items()}
        print(f"{scenario}, steps/s: ppo {own:.0f}, ratio {own / max(medians.values()):.2f}")
        print(f"  SB3 by (environments, threads): {medians}", flush=True)


def train_sb3_on_weights() -> None:
    import torch
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    model = PPO("MlpPolicy", gymnasium.make(CELL, action_mode="weights"), seed=1, device="cpu")
    for step_count in (0, 97 * 2048):
        model.learn(step_count)
        with tempfile.TemporaryDirectory() as directory:
            summary = cognitive_rl.evaluate(
                lambda observation: model.predict(observation, deterministic=True),
                "cell",
                action_mode="weights",
                out=directory,
            )
        references = {name: round(metrics["reward"], 4) for name, metrics in summary["references"].items()}
        print(f"after {step_count} steps: {summary['reward']:.4f}, references {references}", flush=True)


if __name__ == "__main__":
    {"vector": compare_vector_environments, "ppo": compare_ppo, "weights": train_sb3_on_weights}[
        sys.argv[1]
    ]()
