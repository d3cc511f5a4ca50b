import json
import os
import subprocess
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest

import cognitive_rl
from cognitive_rl import _native
from cognitive_rl.parallel import ParallelEnv

SCENARIOS = [name for name in ("multicell", "access") if name in _native.list_scenarios()]


def run_episode(env: ParallelEnv, seed: int) -> tuple[list[dict[str, float]], dict[str, Any]]:
    """Samples actions until the episode ends, and checks the parallel API's invariants in each step."""
    for index, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(index)
    observations, infos = env.reset(seed=seed, options={"unused": 1})
    assert env.agents == env.possible_agents == list(observations) == list(infos)
    history = []
    while env.agents:
        assert all(env.observation_space(agent).contains(observations[agent]) for agent in env.agents)
        assert env.state_space.contains(env.state())
        results = env.step({agent: env.action_space(agent).sample() for agent in env.agents})
        observations, rewards, terminations, truncations, infos = results
        assert all(list(result) == env.possible_agents for result in results)
        assert env.agents == [agent for agent in rewards if not (terminations[agent] or truncations[agent])]
        history.append(rewards)
    assert all(truncations.values())
    return history, infos["agent_0"]


@pytest.mark.parametrize("level", ["slot", "packet"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_episodes_follow_the_parallel_api_and_the_seed(scenario: str, level: str) -> None:
    env = cognitive_rl.parallel_env(scenario, level=level, slots=20)
    assert env.unwrapped is env
    assert env.action_space("agent_0") is env.action_space("agent_0") is not env.action_space("agent_1")
    history, _ = run_episode(env, 3)
    assert len(history) == 20
    assert (env.num_agents, env.max_num_agents) == (0, len(history[0]))
    assert run_episode(env, 3)[0] == history != run_episode(env, 4)[0]
    env.close()


def test_rewards_average_to_the_spectral_efficiency() -> None:
    history, results = run_episode(cognitive_rl.parallel_env("multicell", slots=30), 1)
    mean = np.mean([list(rewards.values()) for rewards in history[10:]])
    assert results["spectral_efficiency"] == pytest.approx(mean)


def test_a_seed_gives_the_command_lines_first_layout(tmp_path: Path) -> None:
    options = "--scheduler=full-power --subbands=1 --layouts=1 --level=slot --RngRun=7 --references=false"
    command = [os.environ["COGNITIVE_PROGRAM"], "multicell", *options.split(), f"--out={tmp_path}/out"]
    subprocess.run(command, check=True)
    env = cognitive_rl.parallel_env("multicell", Subbands=1, slots=60)
    env.reset(seed=7)
    while env.agents:
        *_, infos = env.step(dict.fromkeys(env.agents, {"subband": 0, "power": 1}))
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert infos["agent_0"]["spectral_efficiency"] == summary["spectral_efficiency"]


def test_each_agent_observes_its_own_action() -> None:
    env = cognitive_rl.parallel_env("multicell", Cells=1, Links=4)
    assert env.action_space("agent_0") == gymnasium.spaces.Dict(
        subband=gymnasium.spaces.Discrete(4), power=gymnasium.spaces.Box(0, 1, (1,))
    )
    env.reset(seed=1)
    observations, rewards, *_ = env.step(
        {agent: {"subband": index, "power": [index / 4]} for index, agent in enumerate(env.agents)}
    )
    for index, agent in enumerate(env.agents):
        row = dict(zip(env.observation_names, observations[agent], strict=True))
        assert (row["last_subband"], row["last_power"]) == (index / 4, index / 4)
        assert row["last_rate"] == pytest.approx(rewards[agent] / 10)


def test_absent_agents_need_no_action_and_get_no_reward() -> None:
    env = cognitive_rl.parallel_env("multicell", level="packet", MuteEmptyQueues="true", slots=10)
    _, infos = env.reset(seed=1)
    present_counts = []
    while env.agents:
        present = {agent for agent, info in infos.items() if info["present"]}
        _, rewards, _, _, infos = env.step(dict.fromkeys(present, {"subband": 0, "power": 1}))
        assert {agent for agent, reward in rewards.items() if reward > 0} == present
        present_counts.append(len(present))
    assert present_counts[0] == 0 < present_counts[-1]
    env.close()


def test_invalid_calls_are_refused() -> None:
    with pytest.raises(ValueError, match="swipt is not a multi-agent scenario"):
        cognitive_rl.parallel_env("swipt")
    with pytest.raises(ValueError, match="must be a multiple"):
        cognitive_rl.parallel_env("multicell", Links=21)
    env = cognitive_rl.parallel_env("multicell", Cells=1, Links=1)
    with pytest.raises(ValueError, match="call reset first"):
        env.step({})
    env.reset()
    with pytest.raises(ValueError, match="no entry for agent_0"):
        env.step({})
    with pytest.raises(ValueError, match="unknown agent 'agent_1'"):
        env.step({"agent_1": 0})
    for action in (0, {"subband": 4, "power": 1}, {"subband": 0.5, "power": 1}, {"subband": 0}):
        with pytest.raises(ValueError, match="agent_0: the action"):
            env.step({"agent_0": action})
