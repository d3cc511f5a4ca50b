"""Writes a PyTorch network as a policy.pt that the C++ scheduler `mlp` runs."""

import os
from collections.abc import Iterable
from typing import Any

import gymnasium

from .environment import CognitiveEnv

FORMAT_VERSION = 1
ACTIVATIONS = {"ReLU": 1, "Tanh": 2}


def save_policy(layers: Iterable[Any], env: gymnasium.Env[Any, Any], path: str | os.PathLike[str]) -> None:
    """`layers` are Linear modules, each followed by at most one ReLU or Tanh, as in a Sequential."""
    import torch

    own = env.unwrapped
    if not isinstance(own, CognitiveEnv):
        raise TypeError("env is not one of cognitive_rl's environments")

    def text(value: str) -> Any:
        return torch.tensor(list(value.encode()), dtype=torch.uint8)

    tensors = {
        "format_version": torch.tensor([FORMAT_VERSION]),
        "scenario": text(own.scenario),
        "architecture": text("mlp"),
        "features": text("\n".join(own.observation_names)),
        "spaces": torch.tensor(own.space_options.codes),
    }
    activations: list[int] = []
    width = len(own.observation_names)
    for layer in layers:
        kind = type(layer).__name__
        if kind == "Linear":
            if layer.in_features != width:
                raise ValueError(f"a Linear layer takes {layer.in_features} inputs, but gets {width}")
            width = layer.out_features
            bias = torch.zeros(width) if layer.bias is None else layer.bias
            for part, values in (("weight", layer.weight), ("bias", bias)):
                tensors[f"mlp.{len(activations)}.{part}"] = values.detach().float().cpu().clone()
            activations.append(0)
        elif kind in ACTIVATIONS and activations and activations[-1] == 0:
            activations[-1] = ACTIVATIONS[kind]
        else:
            raise ValueError(f"{kind}: expected Linear layers, each with at most one ReLU or Tanh")
    output_count = gymnasium.spaces.flatdim(own.action_space)
    if width != output_count:
        raise ValueError(f"the network has {width} outputs, but the actions need {output_count}")
    tensors["mlp.activations"] = torch.tensor(activations)
    torch.save(tensors, path)
