# Sourced by each check. `./run` gives it root, build, work and cores, and has built the program.
set -euo pipefail

: "${root:?start the checks with ./run}" "${build:?}" "${work:?}" "${cores:?}"
program=$build/bin/cognitive-rl

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# A number of a run's summary.json.
result() { python3 -c 'import json, sys; print(json.load(open(sys.argv[1]))[sys.argv[2]])' "$1/summary.json" "$2"; }

# The Debian mirror that this machine's apt uses.
mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p; }
