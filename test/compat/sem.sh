# SEM drives the scenarios in the tree that tree.sh built. SEM_PYTHON is a Python that has SEM.
source "$(dirname "$0")/common.sh"
python=${SEM_PYTHON:-python3}
if ! "$python" -c 'import sem' 2>/dev/null; then
  echo "SKIPPED: SEM is not installed; pip install sem, and name that Python in SEM_PYTHON" >&2
  exit 77
fi
rm -rf "$work/sem"
"$python" "$root/test/compat/sem_campaign.py" "$work/ns-3-bookworm" "$work/sem" "$program"
