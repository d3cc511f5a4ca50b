"""Trains Stable-Baselines3's PPO on the SWIPT link, and saves it for `./run swipt --policy=ppo.pt`."""

import sys

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

import cognitive_rl


def make_env() -> gymnasium.Env:
    # The cache follows a rule, which leaves rho, the access mode and the power to learn.
    return gymnasium.make("cognitive_rl/Swipt-v0", Placement="lfu")


if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    envs = make_vec_env(make_env, n_envs=8, seed=1)
    model = PPO("MlpPolicy", envs, n_steps=240, batch_size=240, learning_rate=1e-3, seed=1).learn(steps)
    print("reward:", evaluate_policy(model, envs, n_eval_episodes=200)[0])
    layers = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    cognitive_rl.save_policy(layers, make_env(), "ppo.pt")
