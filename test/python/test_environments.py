import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_for_sb3
from stable_baselines3.common.vec_env import SubprocVecEnv

import cognitive_rl
from cognitive_rl import CognitiveEnv

ROOT = Path(__file__).parents[2]
SCENARIOS = ["slicing", "swipt", "cell"]
LEVELS = ["slot", "packet"]
SMALL = {
    "slicing": {"Pus": 1, "EmbbUsers": 1, "UrllcUsers": 1},
    "swipt": {},
    "cell": {"Pus": 1, "EmbbUsers": 1, "UrllcUsers": 0, "IotPairs": 1},
}


def run_program(folder, *arguments):
    options = ["--references=false", "--quiet", "--overwrite", f"--out={folder}"]
    subprocess.run([os.environ["COGNITIVE_PROGRAM"], *arguments, *options], check=True)
    return json.loads((folder / "summary.json").read_text())


def roll_out(env, seed, act):
    observation, _ = env.reset(seed=seed)
    rewards = []
    while True:
        observation, reward, terminated, truncated, info = env.step(act(observation))
        rewards.append(reward)
        if terminated or truncated:
            return rewards, info


def fixed_actions(env):
    random = np.random.default_rng(0)
    return lambda _: random.uniform(-1, 1, env.action_space.shape).astype(np.float32)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_passes_both_checkers(scenario, level):
    with gymnasium.make(f"cognitive_rl/{scenario.capitalize()}-v0", level=level, slots=50) as env:
        check_for_sb3(env.unwrapped)
        check_env(env.unwrapped)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_resets_ten_thousand_times_in_flat_memory(scenario, level):
    def resident_kilobytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 1024

    with CognitiveEnv(scenario, level, **SMALL[scenario]) as env:
        act = fixed_actions(env)
        for reset in range(10_000):
            if reset == 1000:
                before = resident_kilobytes()
            env.reset()
            for _ in range(3):
                env.step(act(None))
        assert resident_kilobytes() - before < 1024


@pytest.mark.parametrize("scenario", ["slicing", "swipt"])
def test_a_seed_gives_the_same_episode_at_both_levels(scenario):
    def rewards(level, seed):
        with CognitiveEnv(scenario, level, slots=200, queues=True) as env:
            return roll_out(env, seed, fixed_actions(env))[0]

    assert rewards("slot", 5) == pytest.approx(rewards("packet", 5), abs=1e-6)
    assert rewards("slot", 5) != rewards("slot", 6)


def test_slot_level_environments_leave_each_other_alone():
    def make(noise):
        attributes = {"ns3::cognitive::MarkovActivity::TurnOn": 0.5} if noise > 1e-9 else {}
        return CognitiveEnv("slicing", slots=30, queues=True, Noise=noise, Fading=True, attributes=attributes)

    own = make(1e-10)
    alone = roll_out(own, 3, fixed_actions(own))
    other = make(1e-7)
    act = fixed_actions(own)

    def act_and_disturb(observation):
        other.reset()
        other.step(other.action_space.sample())
        return act(observation)

    assert roll_out(own, 3, act_and_disturb) == alone


def test_a_second_packet_level_environment_is_refused_until_the_first_closes():
    with CognitiveEnv("swipt", "packet") as first:
        first.reset()
        with pytest.raises(ValueError, match="one simulator per process"):
            CognitiveEnv("cell", "packet").reset()
        first.step(first.action_space.sample())
    with CognitiveEnv("cell", "packet") as second:
        second.reset()


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="Noise=loud: expected a number"):
        CognitiveEnv("slicing", Noise="loud")
    with pytest.raises(ValueError, match="no such attribute"):
        CognitiveEnv("swipt", Alpha=1)
    env = CognitiveEnv("swipt")
    with pytest.raises(ValueError, match="call reset"):
        env.step(env.action_space.sample())
    env.reset()
    with pytest.raises(ValueError, match="has 2 values, not 63"):
        env.step(np.zeros(2))
    assert np.isfinite(env.step(np.full(63, np.nan))[1])


@pytest.mark.parametrize("start", ["fork", "forkserver"])
def test_packet_level_environments_run_in_subprocesses(start):
    envs = SubprocVecEnv([lambda: CognitiveEnv("cell", "packet", slots=10)] * 2, start)
    envs.seed(7)
    first = envs.reset()
    ends = sum(envs.step(np.zeros((2, *envs.action_space.shape)))[2].sum() for _ in range(30))
    envs.close()
    assert ends == 6
    assert np.array_equal(first[1], CognitiveEnv("cell").reset(seed=8)[0])


def test_the_package_loads_no_libtorch():
    code = "import cognitive_rl; assert 'libtorch' not in open('/proc/self/maps').read()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_our_policies_open_as_weights_only(tmp_path):
    run_program(tmp_path, "slicing", "--scheduler=policy-gradient", "--train=50", "--eval=1")
    policy = torch.load(tmp_path / "policy.pt", weights_only=True)
    assert bytes(policy["architecture"].tolist()) == b"policy-gradient"
    assert policy["policy.1.weight"].shape == (64, 64)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_pytorch_network_acts_the_same_in_cpp(scenario, level, tmp_path):
    torch.manual_seed(1)
    with CognitiveEnv(scenario, level, slots=200) as env:
        network = torch.nn.Sequential(
            torch.nn.Linear(len(env.observation_names), 32),
            torch.nn.ReLU(),
            torch.nn.Linear(32, 32),
            torch.nn.Tanh(),
            torch.nn.Linear(32, len(env.action_names)),
        )
        network[4].weight.data *= 10
        cognitive_rl.save_policy(network, env, tmp_path / "mlp.pt")
        _, results = roll_out(env, 4, lambda seen: network(torch.from_numpy(seen)).detach().numpy())
    options = [f"--policy={tmp_path / 'mlp.pt'}", f"--level={level}", "--RngRun=4"]
    summary = run_program(tmp_path / "run", scenario, *options, f"--eval={1 if scenario == 'swipt' else 200}")
    for key in results.keys() - env.metric_names:
        actual = np.nan if summary[key] is None else summary[key]
        assert actual == pytest.approx(results[key], 1e-4, nan_ok=True)


def test_the_example_learns_and_its_policy_runs_in_cpp(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/train-with-sb3.py", "40000"], cwd=tmp_path, check=True)
    options = ["--level=slot", "--placement=lfu", "--eval=500"]
    learnt = run_program(tmp_path / "run", "swipt", f"--policy={tmp_path / 'ppo.pt'}", *options)
    assert (
        learnt["reward"]
        > 1.2 * run_program(tmp_path / "run", "swipt", "--scheduler=random", *options)["reward"]
    )


def test_the_manuals_code_runs(tmp_path):
    for block in (ROOT / "doc/python.md").read_text().split("```python\n")[1:]:
        subprocess.run([sys.executable, "-c", block.split("```")[0]], cwd=tmp_path, check=True)
