"""One Gymnasium environment for every registered scenario."""

import os
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _native

Vector = NDArray[np.float32]


def format_value(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def create_space_options(action_mode: str, cache_actions: bool) -> _native.SpaceOptions:
    if action_mode not in ("continuous", "discrete", "weights"):
        raise ValueError(f"action_mode={action_mode!r}: expected 'continuous', 'discrete' or 'weights'")
    return _native.SpaceOptions(action_mode, cache_actions)


def select_run(seed: int | None, random: np.random.Generator) -> int:
    """Returns an episode's RngRun. Drawn ones lie above any usual seed."""
    return int(random.integers(2**32, 2**48)) if seed is None else seed


def require_masks(masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    if masks.size == 0:
        raise ValueError("action_masks requires action_mode='discrete'")
    return masks


class CognitiveEnv(gymnasium.Env[Vector, NDArray[Any]]):
    """A step is a slot.

    Keywords with a capital letter are the scenario's ns-3 attributes, such as ``Noise=1e-7``.
    ``attributes`` takes any attribute by its full name. ``slots`` is the length of an episode of
    ``slicing`` or ``cell``. With ``queues``, the slot level of ``slicing`` runs the packet level's queues.
    ``action_mode`` is ``"continuous"``, ``"discrete"`` or ``"weights"``. With ``cache_actions``, the agent
    places the caches of ``cell``.
    """

    def __init__(
        self,
        scenario: str,
        level: str = "slot",
        slots: int = 1000,
        queues: bool = False,
        attributes: dict[str, object] | None = None,
        render_mode: None = None,
        action_mode: str = "continuous",
        cache_actions: bool = False,
        **own_attributes: object,
    ) -> None:
        if level not in ("slot", "packet"):
            raise ValueError(f"level={level!r}: expected 'slot' or 'packet'")
        if slots < 1:
            raise ValueError(f"slots={slots}: expected at least 1")
        texts = {
            name: format_value(value) for name, value in {**(attributes or {}), **own_attributes}.items()
        }
        self.scenario = scenario
        self.space_options = create_space_options(action_mode, cache_actions)
        self._native = _native.Environment(
            scenario, level == "packet", queues, slots, texts, self.space_options
        )
        self.metric_names = [f"slot_{name}" for name in ("reward", *self._native.metric_names)]
        self.observation_names = self._native.observation_names
        self.action_names = self._native.action_names
        limit = self._native.observation_limit
        self.observation_space = gymnasium.spaces.Box(-limit, limit, (len(self.observation_names),))
        if action_mode == "discrete":
            self.action_space = gymnasium.spaces.MultiDiscrete(self._native.choice_counts)
        else:
            self.action_space = gymnasium.spaces.Box(-1, 1, (len(self.action_names),))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """With a seed, the episode has the random streams of the command line's evaluation at that RngRun."""
        super().reset(seed=seed)
        return self._native.reset(select_run(seed, self.np_random)), {}

    def step(self, action: NDArray[Any]) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """The info has the slot's metrics, and in the last step the episode's results too."""
        observation, reward, ended, metrics = self._native.step(action)
        info = dict(zip(self.metric_names, (reward, *metrics), strict=True))
        if not ended:
            return observation, reward, False, False, info
        terminal = self._native.is_episodic
        return observation, reward, terminal, not terminal, info | self._native.results()

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns whether each choice is valid, action after action, as sb3-contrib's MaskablePPO expects."""
        return require_masks(self._native.copy_masks())

    def close(self) -> None:
        self._native.close()
