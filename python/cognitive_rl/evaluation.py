"""Scores a Python callable with a scenario's command, beside its reference schedulers."""

import inspect
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from .environment import Vector, create_space_options, format_value


def _accepts_masks(policy: Callable[..., Any]) -> bool:
    try:
        return "action_masks" in inspect.signature(getattr(policy, "forward", policy)).parameters
    except ValueError:  # Some built-in functions have no signature.
        return False


def evaluate(
    policy: Callable[..., Any],
    scenario: str,
    level: str = "slot",
    *,
    out: str | os.PathLike[str] | None = None,
    seed: int = 1,
    action_mode: str = "continuous",
    cache_actions: bool = False,
    attributes: dict[str, object] | None = None,
    **options: object,
) -> dict[str, Any]:
    """Writes a result directory, and returns its summary.json with the report's path under ``report``.

    ``policy`` maps an observation to an action, or to a tuple that starts with an array of actions, as
    Stable-Baselines3's ``predict`` does. It gets the masks if it has a parameter ``action_masks``. Its method
    ``reset``, if any, is called before each episode.

    Keywords with a capital letter are the scenario's attributes, as for CognitiveEnv. The others are the
    command's options, such as ``eval=2000`` or ``slotTrace=True``.
    """
    if not callable(policy):
        raise TypeError(f"policy: expected a callable, not {type(policy).__name__}")
    type_name, is_episodic = _native.describe_scenario(scenario)
    spaces = create_space_options(action_mode, cache_actions)
    if "slots" in options and not is_episodic:
        options.setdefault("eval", options.pop("slots"))
    settings: dict[str, object] = {"level": level, "RngRun": seed, "quiet": True}
    for name, value in {**(attributes or {}), **options}.items():
        is_own_attribute = name[:1].isupper() and "::" not in name and name not in ("RngSeed", "RngRun")
        settings[f"{type_name}::{name}" if is_own_attribute else name] = value
    passes_masks = action_mode == "discrete" and _accepts_masks(policy)

    def act(observation: Vector, masks: NDArray[np.bool_], is_first_slot: bool) -> NDArray[np.float32]:
        if is_first_slot and hasattr(policy, "reset"):
            policy.reset()
        action = policy(observation, action_masks=masks) if passes_masks else policy(observation)
        if action is None:
            raise TypeError("policy returned None, not an action")
        return np.asarray(
            action[0] if isinstance(action, tuple) and np.ndim(action[0]) else action, np.float32
        )

    if out is None:
        os.makedirs("results", exist_ok=True)
        directory = Path(tempfile.mkdtemp(prefix=time.strftime(f"{scenario}-%Y%m%d-%H%M%S-"), dir="results"))
    else:
        directory = Path(out)
    arguments = [
        f"--{name}={str(value).lower() if isinstance(value, bool) else format_value(value)}"
        for name, value in (settings | {"out": directory}).items()
    ]
    try:
        _native.evaluate(act, scenario, spaces, arguments)
    finally:
        if out is None and not any(directory.iterdir()):
            directory.rmdir()
    summary: dict[str, Any] = json.loads((directory / "summary.json").read_text())
    return summary | {"report": str((directory / "report.html").absolute())}
