"""Many slot-level environments that step together on native threads."""

import functools
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _native
from .environment import CognitiveEnv, Vector, require_masks, select_run


class CognitiveVectorEnv(gymnasium.vector.VectorEnv[Vector, NDArray[Any], NDArray[Any]]):
    """Returns the same values as a SyncVectorEnv of CognitiveEnvs, whose keywords it takes.

    ``threads`` defaults to all cores, and does not affect the results.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(self, scenario: str, num_envs: int = 1, threads: int | None = None, **keywords: Any) -> None:
        if keywords.get("level") == "packet":
            raise ValueError("level='packet': each packet-level environment needs a process; use make_vec")
        for name, value in (("num_envs", num_envs), ("threads", threads)):
            if value is not None and value < 1:
                raise ValueError(f"{name}={value}: expected at least 1")
        prototype = CognitiveEnv(scenario, **keywords)
        self._native = _native.VectorEnvironment(prototype._native, num_envs, threads or 0)
        self._is_episodic = prototype._native.is_episodic
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._has_ended: NDArray[np.bool_] = np.zeros(num_envs, dtype=np.bool_)
        self._is_reset = False
        self.num_envs = num_envs
        self.observation_names = prototype.observation_names
        self.action_names = prototype.action_names
        self.metric_names = prototype.metric_names
        self.single_observation_space = prototype.observation_space
        self.single_action_space = prototype.action_space
        self.observation_space = batch_space(prototype.observation_space, num_envs)
        self.action_space = batch_space(prototype.action_space, num_envs)

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """An integer gives environment i the seed ``seed + i``. The option ``reset_mask`` selects some."""
        count = self.num_envs
        seeds = seed if isinstance(seed, list) else [None if seed is None else seed + i for i in range(count)]
        mask = np.asarray((options or {}).get("reset_mask", np.ones(count)), dtype=np.bool_)
        if len(seeds) != count or mask.shape != (count,):
            raise ValueError(f"seed and reset_mask must have num_envs={count} entries")
        if not (self._is_reset or mask.all()):
            raise ValueError("reset_mask: the first reset must include every environment")
        self._reset_environments({int(index): seeds[index] for index in np.flatnonzero(mask)})
        self._is_reset = True
        return self._copy_observations(), {}

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[Vector, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """An environment whose episode ended in the previous step ignores its action, and resets."""
        if not self._is_reset:
            raise ValueError("no episode is running: call reset first")
        if np.shape(actions) != self.action_space.shape:
            raise ValueError(f"the actions have the shape {np.shape(actions)}, not {self.action_space.shape}")
        has_stepped = ~self._has_ended
        rewards, self._has_ended, metrics = self._native.step(actions)
        info: dict[str, Any] = {}
        if has_stepped.any():
            for name, values in zip(
                self.metric_names, (rewards.copy(), *(metrics * has_stepped)), strict=True
            ):
                info[name], info[f"_{name}"] = values, has_stepped.copy()
        if self._has_ended.any():
            self._reset_environments(dict.fromkeys(np.flatnonzero(~has_stepped).tolist()))
            for index in np.flatnonzero(self._has_ended).tolist():
                self._add_info(info, self._native.results(index), index)
        terminated = self._has_ended & self._is_episodic
        return self._copy_observations(), rewards, terminated, self._has_ended ^ terminated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns a row of CognitiveEnv.action_masks per environment."""
        return require_masks(self._native.copy_masks()).reshape(self.num_envs, -1)

    def _reset_environments(self, seeds: dict[int, int | None]) -> None:
        for index, seed in seeds.items():
            if seed is not None:
                self._generators[index] = seeding.np_random(seed)[0]
        self._native.reset(
            {index: select_run(seed, self._generators[index]) for index, seed in seeds.items()}
        )
        self._has_ended[list(seeds)] = False

    def _copy_observations(self) -> Vector:
        return self._native.copy_observations().reshape(self.num_envs, -1)


def make_vector_env(
    scenario: str, num_envs: int = 1, **keywords: Any
) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """The entry point of gymnasium.make_vec. At the packet level, each environment gets a process."""
    if keywords.get("level") == "packet":
        return gymnasium.vector.AsyncVectorEnv(
            [functools.partial(CognitiveEnv, scenario, **keywords)] * num_envs
        )
    return CognitiveVectorEnv(scenario, num_envs, **keywords)
