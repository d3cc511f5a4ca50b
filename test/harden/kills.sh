# Fifty kills at random moments, after which each run must end with the files of an unbroken one.
source "$(dirname "$0")/../compat/common.sh"
rm -rf "$work/kills"
mkdir "$work/kills"
cd "$work/kills"

kills=0
for ((round = 0; kills < 50; ++round)); do
  runs=("swipt --train=3000" "slicing --train=4000" "cell --train=20000" "slicing --scheduler=cnq --train=50000"
    "swipt --scheduler=hsac --train=30 --ns3::cognitive::HsacScheduler::ReplayCapacity=300")
  kind=$((round % ${#runs[@]}))
  # shellcheck disable=SC2206
  run=("$program" ${runs[kind]} --level=slot --eval=20 --references=false --checkpointSeconds=0 --quiet)
  if [[ ! -d whole$kind ]]; then
    start=$(date +%s%3N)
    "${run[@]}" --out=whole$kind
    milliseconds[kind]=$(($(date +%s%3N) - start))
  fi
  while :; do
    status=0
    timeout -s KILL "$((1 + RANDOM % milliseconds[kind]))e-3" "${run[@]}" --resume --out=killed$round || status=$?
    ((status == 137)) || break
    kills=$((kills + 1))
  done 2> >(grep -v Killed >&2)
  ((status == 0)) || fail "${runs[kind]} did not resume"
  diff -r -x summary.json -x report.html whole$kind killed$round || fail "${runs[kind]} ended otherwise"
done
echo "$kills kills in $round runs lost nothing"
