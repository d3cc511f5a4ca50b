# pip installs the package from the checkout, and its tests pass.
source "$(dirname "$0")/common.sh"
python=$build/python-checks/bin/python
"$python" -m pip install --quiet --no-build-isolation --no-deps --force-reinstall -C build-dir="$work/wheel" "$root"
cd "$work"
COGNITIVE_PROGRAM=$program "$python" -m pytest -q -p no:cacheprovider "$root/test/python"
"$python" "$root/test/bench/python_step.py"
