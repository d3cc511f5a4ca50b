"""Runs a small SEM campaign per scenario, and compares each result with a local run."""

import json
import subprocess
import sys
from pathlib import Path

import sem

tree, directory, program = sys.argv[1:]
Path(directory).mkdir()
CAMPAIGNS = {
    "slicing": ("objective", {"scheduler": ["m-lwdf"], "noise": [1e-10, 1e-7], "eval": [200]}),
    "swipt": ("reward", {"scheduler": ["random"], "cacheSize": [5, 20], "eval": [3], "references": [False]}),
    "cell": ("reward", {"scheduler": ["heuristic"], "iotPairs": [2, 6], "eval": [200]}),
    "multicell": ("spectral_efficiency", {"scheduler": ["fp"], "subbands": [1, 2], "layouts": [2]}),
    "access": ("success_rate", {"scheduler": ["myopic"], "users": [1, 2], "eval": [200]}),
    "queue": ("delay_ms", {"load": [0.3, 0.6], "packets": [2000]}),
}
for scenario, (key, values) in CAMPAIGNS.items():
    campaign = sem.CampaignManager.new(
        tree,
        f"cognitive-rl-{scenario}",
        f"{directory}/{scenario}",
        optimized=False,
        check_repo=False,
        skip_configuration=True,
    )
    campaign.run_missing_simulations(values, runs=2)
    results = campaign.db.get_results()
    assert len(results) == 4, results
    for result in results:
        summary = json.loads(Path(campaign.db.get_result_files(result)["summary.json"]).read_text())
        options = [f"--{name}={result['params'][name]}" for name in (*values, "RngRun")]
        local = Path(directory, "local")
        subprocess.run([program, scenario, *options, "--quiet", "--overwrite", f"--out={local}"], check=True)
        assert summary[key] == json.loads((local / "summary.json").read_text())[key], (scenario, options)
print("SEM gave the local results")
