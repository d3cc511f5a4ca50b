"""The cognitive-rl scenarios as Gymnasium environments, in process."""

import gymnasium

from . import _native
from .environment import CognitiveEnv
from .evaluation import evaluate
from .parallel import parallel_env
from .policy import save_policy
from .vector import CognitiveVectorEnv

__all__ = ["CognitiveEnv", "CognitiveVectorEnv", "evaluate", "parallel_env", "save_policy"]

for _scenario in _native.list_scenarios():
    gymnasium.register(
        f"cognitive_rl/{_scenario.capitalize()}-v0",
        entry_point="cognitive_rl:CognitiveEnv",
        vector_entry_point="cognitive_rl.vector:make_vector_env",
        kwargs={"scenario": _scenario},
    )
