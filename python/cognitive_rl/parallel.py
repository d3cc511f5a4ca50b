"""Multi-agent scenarios with PettingZoo's parallel API, without a dependency on PettingZoo."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from . import _native
from .environment import CognitiveEnv, Vector

Info = dict[str, Any]


def _create_action_space(choice_counts: dict[str, int]) -> gymnasium.Space[Any]:
    spaces: dict[str, gymnasium.Space[Any]] = {
        name: gymnasium.spaces.Discrete(count) if count else gymnasium.spaces.Box(0, 1, (1,))
        for name, count in choice_counts.items()
    }
    return gymnasium.spaces.Dict(spaces) if len(spaces) > 1 else next(iter(spaces.values()))


class ParallelEnv:
    """All agents act once per slot, each on its local observation. The arguments are CognitiveEnv's.

    Every agent stays in ``agents`` until the episode ends, since PettingZoo cannot revive one. While an
    agent is absent, ``info["present"]``, its observation and its reward are 0, and its action is optional
    and ignored.
    """

    render_mode = None

    def __init__(self, scenario: str, level: str = "slot", **settings: Any) -> None:
        if unsupported := sorted(settings.keys() & {"action_mode", "cache_actions"}):
            raise ValueError(f"{unsupported[0]}: parallel_env has only the scenario's own action space")
        # The spaces come from the slot level, which does not occupy ns-3's only simulator.
        probe = CognitiveEnv(scenario, "slot", **settings)
        probe.reset(seed=1)
        agent_count, features, self._choice_counts = _native.describe_agents(probe._native, scenario)
        state_size = _native.get_global_state(probe._native).size or len(probe.observation_names)
        probe.close()
        self._env = probe if level == "slot" else CognitiveEnv(scenario, level, **settings)
        self._observations: Vector | None = None

        self.metadata = {"name": f"{scenario}_v0", "render_modes": [], "is_parallelizable": True}
        self.possible_agents = [f"agent_{index}" for index in range(agent_count)]
        self.agents: list[str] = []
        self.observation_names = ["present", *features]
        limit = probe._native.observation_limit
        observation_space = gymnasium.spaces.Box(-limit, limit, (len(self.observation_names),))
        # Each agent has its own spaces, so that they can be seeded separately.
        self.observation_spaces = {agent: copy.copy(observation_space) for agent in self.possible_agents}
        self.action_spaces = {
            agent: _create_action_space(self._choice_counts) for agent in self.possible_agents
        }
        self.state_space = gymnasium.spaces.Box(-np.inf, np.inf, (state_size,))

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> "ParallelEnv":
        return self

    def __str__(self) -> str:
        return str(self.metadata["name"])

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        """Discrete or Box(0, 1) for an action with one component, and otherwise a Dict of those."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Vector], dict[str, Info]]:
        """With a seed, the episode is the first of the command line's evaluation at that RngRun."""
        self.agents, self._observations = [], None
        observation, _ = self._env.reset(seed=seed)
        self.agents = self.possible_agents.copy()
        return self._split_observation(observation, {})

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Vector], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """The last step's infos have the episode's results."""
        if self._observations is None or not self.agents:
            raise ValueError("no episode is running: call reset first")
        if unknown := actions.keys() - self.action_spaces.keys():
            raise ValueError(f"actions has the unknown agent {min(map(repr, unknown))}")
        encoded = np.zeros((self.max_num_agents, len(self._choice_counts)), np.float32)
        for index, agent in enumerate(self.possible_agents):
            if self._observations[index, 0]:
                encoded[index] = self._encode_action(agent, actions)
        native = self._env._native
        observation, rewards, ended = _native.step_agents(native, encoded)
        observations, infos = self._split_observation(observation, native.results() if ended else {})
        if ended:
            self.agents = []
        return (
            observations,
            dict(zip(self.possible_agents, rewards.tolist(), strict=True)),
            dict.fromkeys(self.possible_agents, ended and native.is_episodic),
            dict.fromkeys(self.possible_agents, ended and not native.is_episodic),
            infos,
        )

    def state(self) -> Vector:
        """The scenario's global state for centralized training, or else all agents' observations."""
        if self._observations is None:
            raise ValueError("no episode is running: call reset first")
        state = _native.get_global_state(self._env._native)
        return state if state.size else self._observations.flatten()

    def render(self) -> None:
        """There is no render mode."""

    def close(self) -> None:
        self.agents, self._observations = [], None
        self._env.close()

    def _split_observation(
        self, observation: Vector, results: Mapping[str, float]
    ) -> tuple[dict[str, Vector], dict[str, Info]]:
        self._observations = observation.reshape(self.max_num_agents, -1)
        rows = dict(zip(self.possible_agents, self._observations.copy(), strict=True))
        return rows, {agent: {"present": bool(row[0]), **results} for agent, row in rows.items()}

    def _encode_action(self, agent: str, actions: Mapping[str, Any]) -> list[float]:
        """Maps each component to [-1, 1], and a choice to the center of its bin."""
        if agent not in actions:
            raise ValueError(f"actions has no entry for {agent}, which is present")
        action = actions[agent]
        encoded = []
        for name, count in self._choice_counts.items():
            try:
                value = float(np.asarray(action[name] if len(self._choice_counts) > 1 else action).item())
            except (IndexError, KeyError, TypeError, ValueError):
                value = np.nan
            if np.isnan(value) or (count and not (value.is_integer() and 0 <= value < count)):
                raise ValueError(f"{agent}: the action {action!r} is not in {self.action_spaces[agent]}")
            encoded.append(2 * ((value + 0.5) / count if count else value) - 1)
        return encoded


def parallel_env(scenario: str, level: str = "slot", **settings: Any) -> ParallelEnv:
    """Creates a multi-agent scenario, such as ``parallel_env("multicell", Cells=10, Links=50)``."""
    return ParallelEnv(scenario, level, **settings)
