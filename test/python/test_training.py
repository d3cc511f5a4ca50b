import json
import os
import subprocess
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env, data_equivalence

import cognitive_rl
from cognitive_rl import CognitiveEnv

MODES = [("slicing", "continuous"), ("swipt", "discrete"), ("cell", "discrete"), ("cell", "weights")]


def make_vec(scenario, count, **keywords):
    return gymnasium.make_vec(f"cognitive_rl/{scenario.capitalize()}-v0", count, **keywords)


def run_episode(env, seed, policy):
    observation, _ = env.reset(seed=seed)
    infos = []
    while True:
        observation, _, terminated, truncated, info = env.step(policy(observation))
        infos.append(info)
        if terminated or truncated:
            return infos


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("scenario", "action_mode"), MODES)
def test_the_native_vector_environment_equals_gymnasiums(scenario, action_mode, threads):
    keywords = {"slots": 12, "action_mode": action_mode}
    native = make_vec(scenario, 6, threads=threads, **keywords)
    reference = make_vec(scenario, 6, vectorization_mode="sync", **keywords)
    assert isinstance(native, cognitive_rl.CognitiveVectorEnv)
    assert data_equivalence(native.reset(seed=3), reference.reset(seed=3), exact=True)
    native.action_space.seed(1)
    for step in range(70):
        if step == 5:
            resets = [envs.reset(options={"reset_mask": np.arange(6) < 2}) for envs in (native, reference)]
            assert data_equivalence(*resets, exact=True)
        actions = native.action_space.sample()
        np.testing.assert_equal(native.step(actions), reference.step(actions))
        if action_mode == "discrete":
            np.testing.assert_equal(native.action_masks(), reference.call("action_masks"))


def test_a_step_releases_the_gil():
    envs = make_vec("cell", 64, action_mode="weights", threads=1)
    envs.reset(seed=1)
    errors = []

    def poll_until_refused():
        # The refusal needs the GIL while the other thread is inside a step.
        try:
            while not is_finished:
                envs._native.copy_observations()
        except ValueError as error:
            errors.append(str(error))

    is_finished = False
    thread = threading.Thread(target=poll_until_refused)
    thread.start()
    for _ in range(900):
        if not errors:
            envs.step(np.zeros(envs.action_space.shape))
    is_finished = True
    thread.join()
    assert errors == ["another thread is using this vector environment"]


def test_packet_level_vector_environments_use_processes():
    envs = make_vec("cell", 2, level="packet")
    observations, _ = envs.reset(seed=7)
    envs.close()
    assert np.array_equal(observations[1], CognitiveEnv("cell").reset(seed=8)[0])


@pytest.mark.parametrize(("scenario", "action_mode"), MODES[1:])
def test_each_action_mode_passes_the_checker(scenario, action_mode):
    check_env(
        CognitiveEnv(scenario, action_mode=action_mode, cache_actions=scenario == "cell"),
        skip_render_check=True,
    )


def test_the_slot_metrics_add_up_to_the_results():
    env = CognitiveEnv("swipt")
    env.action_space.seed(1)
    infos = run_episode(env, 1, lambda _: env.action_space.sample())
    for slot_key, key in {
        "slot_reward": "reward",
        "slot_rate": "sum_rate",
        "slot_refused": "refused",
    }.items():
        assert sum(info[slot_key] for info in infos) == pytest.approx(infos[-1][key])


def test_bad_input_is_refused(tmp_path):
    for keywords, message in [
        ({"action_mode": "binary"}, "action_mode='binary'"),
        ({"action_mode": "weights"}, "only in slicing and cell"),
        ({"cache_actions": True}, "only in cell"),
        ({"threads": 0}, "threads=0"),
    ]:
        with pytest.raises(ValueError, match=message):
            make_vec("swipt", 2, **keywords)
    envs = make_vec("swipt", 2, action_mode="discrete")
    envs.reset()
    with pytest.raises(ValueError, match="shape"):
        envs.step(np.zeros(3))
    with pytest.raises(ValueError, match="cooperate is 2"):
        envs.step(np.full(envs.action_space.shape, 2))
    with pytest.raises(ValueError, match="has 1 values, not 52"):
        cognitive_rl.evaluate(lambda _: [0], "cell", IotPairs=3, out=tmp_path)
    with pytest.raises(ZeroDivisionError):
        cognitive_rl.evaluate(lambda _: 1 / 0, "cell", "packet", out=tmp_path)
    assert len(CognitiveEnv("cell").action_names) == 64, "evaluate must restore the attribute defaults"


@pytest.mark.parametrize("level", ["slot", "packet"])
def test_evaluate_scores_a_callable_as_the_environment_does(level, tmp_path):
    def policy(observation):
        return np.sin(100 * observation[-23:])

    keywords = {"action_mode": "weights", "slots": 150, "IotPairs": 3}
    summary = cognitive_rl.evaluate(policy, "cell", level, seed=4, out=tmp_path, **keywords)
    with CognitiveEnv("cell", level, **keywords) as env:
        assert summary["reward"] == pytest.approx(run_episode(env, 4, policy)[-1]["reward"], rel=1e-3)
    assert summary["references"].keys() >= {"random", "heuristic", "max-weight"}
    assert "python in the cell" in Path(summary["report"]).read_text()


def test_a_masked_network_acts_the_same_through_evaluate_and_mlp(tmp_path):
    torch.manual_seed(1)
    keywords = {"action_mode": "discrete", "Fading": True}
    env = CognitiveEnv("cell", **keywords)
    network = torch.nn.Linear(len(env.observation_names), env.action_space.nvec.sum())

    class Policy:
        reset_count = 0

        def reset(self):
            self.reset_count += 1

        def __call__(self, observation, action_masks):
            logits = np.where(action_masks, network(torch.from_numpy(observation)).detach(), -np.inf)
            return [part.argmax() for part in np.split(logits, env.action_space.nvec.cumsum()[:-1])]

    policy = Policy()
    expected = cognitive_rl.evaluate(
        policy, "cell", eval=100, references=False, out=tmp_path / "a", **keywords
    )
    assert policy.reset_count == 1
    cognitive_rl.save_policy([network], env, tmp_path / "mlp.pt")
    options = ["--policy=mlp.pt", "--level=slot", "--eval=100", "--ns3::cognitive::CellScenario::Fading=true"]
    subprocess.run([os.environ["COGNITIVE_PROGRAM"], "cell", *options, "--out=b"], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "b/summary.json").read_text())["reward"] == expected["reward"]


def test_tensorboard_reads_the_rows_of_training_csv(tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    options = [
        "--scheduler=ppo",
        "--train=300",
        "--eval=5",
        "--level=slot",
        "--tensorboard",
        f"--out={tmp_path}",
    ]
    subprocess.run([os.environ["COGNITIVE_PROGRAM"], "swipt", "--references=false", *options], check=True)
    log = events.EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    rows = np.loadtxt(tmp_path / "training.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(
        [(event.step, event.value) for event in log.Scalars("train/reward")], rows[:, :2], 1e-6
    )
    reward = json.loads((tmp_path / "summary.json").read_text())["reward"]
    assert log.Scalars("eval/reward/ppo")[0].value == pytest.approx(reward)
