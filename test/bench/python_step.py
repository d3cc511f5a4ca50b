"""Prints the time of a step through gymnasium.make, as the median of five repetitions."""

import statistics
import time

import gymnasium

import cognitive_rl  # noqa: F401

STEPS = 3000

for scenario in ("Slicing", "Swipt", "Cell"):
    for level in ("slot", "packet"):
        with gymnasium.make(f"cognitive_rl/{scenario}-v0", level=level) as env:
            env.action_space.seed(1)
            actions = [env.action_space.sample() for _ in range(STEPS)]
            times = []
            for repetition in range(5):
                env.reset(seed=repetition)
                start = time.perf_counter()
                for action in actions:
                    _, _, terminated, truncated, _ = env.step(action)
                    if terminated or truncated:
                        env.reset()
                times.append((time.perf_counter() - start) / STEPS)
        print(f"{scenario}, {level} level: {1e6 * statistics.median(times):.1f} us a step, resets included")
