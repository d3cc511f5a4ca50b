# A sweep on a single-node Slurm of our own, on loopback, gives the local results. Needs root.
source "$(dirname "$0")/common.sh"
state=$(mktemp -d)
chmod 755 "$state"
trap 'kill $(cat "$state"/*.pid) 2>/dev/null; sleep 1; rm -rf "$state"' EXIT

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munge.pid" \
  --log-file="$state/munge.log" --seed-file="$state/munge.seed"
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=compat
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MaxArraySize=5
MailProg=/bin/true
NodeName=compat NodeAddr=127.0.0.1 NodeHostname=$(hostname -s) CPUs=$cores
PartitionName=compat Nodes=compat Default=YES State=UP
EOF
slurmctld
slurmd -N compat
for _ in {1..60}; do
  [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] && break
  sleep 1
done
[[ $(sinfo --noheader --format=%t) == idle ]] || fail "Slurm did not start: $(tail -n 5 "$state"/slurm*d.log)"

rm -rf "$work/slurm"
mkdir "$work/slurm"
cd "$work/slurm"
sweep=("$program" sweep --scheduler=learned,m-lwdf --noise=1e-10,1e-7 --train=2000 --eval=300 --seeds=2)
"${sweep[@]}" --quiet --out=local
"${sweep[@]}" --slurm --sbatch="--time=5 --partition=compat --array=%2 --parsable" --out="on slurm"
[[ $(grep -c 'WEXITSTATUS 0' "$state/slurmctld.log") == 5 ]] || fail "Slurm did not run MaxArraySize tasks"
without_timings() { grep -v -E '_seconds,|decision_us,' "$1/means.csv"; }
diff <(without_timings local) <(without_timings "on slurm") || fail "Slurm's results differ"
rm "on slurm"/runs/seed2_m-lwdf_1e-7_*/summary.json
"${sweep[@]}" --slurm --quiet --out="on slurm"
[[ $(grep -c 'WEXITSTATUS 0' "$state/slurmctld.log") == 6 ]] || fail "a resume did not submit exactly one task"
if "$program" sweep --scheduler=random --alpha=0.5,x --eval=50 --seeds=1 --slurm --quiet --out=failed; then
  fail "a failed run is not reported"
fi
[[ $(grep -c 'WEXITSTATUS 1' "$state/slurmctld.log") == 1 ]] || fail "the failed run's task did not exit with status 1"
if "${sweep[@]}" --slurm --sbatch=--partition=none --quiet --out=refused 2>refused.log; then
  fail "a job that Slurm refused is not reported"
fi
grep -i partition refused.log
