#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, runs a grid with a sweep through it with one job requeued
# part-way, and checks that the weights and the table are those of a local run that was killed and resumed.
# It then does the same with the example of transfer in five folds.
# Needs bin/flexion, and Debian's slurm-wlm and munge. It touches none of the system's own Slurm.
set -euo pipefail
PATH=$PATH:/usr/sbin
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
flexion=$root/bin/flexion
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT

# Waits up to five minutes for a command to succeed.
await() {
  local deadline=$((SECONDS + 300))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 20 "$work"/*.log >&2
      echo "slurm.sh: gave up waiting for: $*" >&2
      exit 1
    fi
    sleep 0.2
  done
}
idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
drained() { [[ -z $(squeue --noheader) ]]; }

mkdir "$work/state" "$work/spool"
(umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" 2>"$work/munge.log" &
daemons+=($!)
await test -S "$work/munge.socket"

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=check Nodes=localhost State=UP
CONF
slurmctld -D >"$work/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$work/slurmd.log" 2>&1 &
daemons+=($!)
await idle

dir="$work/it's a \"grid\" \$HOME 100%"
mkdir "$dir"
cat >"$dir/grid.yaml" <<GRID
datasets:
  - example: true
variants:
  long: {ensemble: 1, epochs: 60}
  sweep: {ensemble: 1, epochs: 3, dropout: [0.1, 0.3], learning-rate: {from: 0.002, to: 0.05, log: true}, trials: 12}
GRID
job=$("$flexion" experiment "$dir/grid.yaml" --out "$dir/slurm" --slurm --partition check --time 10)
log=$dir/slurm/runs/example/long/seed-1/train.log
await grep -q '^epoch' "$log"
scontrol requeue "${job}_0"
await drained
grep 'resuming after epoch' "$log"

has_results() { (($(find "$1" -name result.json | wc -l) >= $2)); }
setsid "$flexion" experiment "$dir/grid.yaml" --out "$dir/local" &
killed=$!
await has_results "$dir/local" 3
kill -KILL -- "-$killed"
wait "$killed" || true
"$flexion" experiment "$dir/grid.yaml" --out "$dir/local"
mapfile -t models < <(find "$dir/local" -name model.safetensors)
((${#models[@]} == 13))
for model in "${models[@]}"; do
  cmp "$model" "$dir/slurm${model#"$dir/local"}"
done
"$flexion" report "$dir/slurm" | tee "$work/table"
"$flexion" report "$dir/local" | diff - "$work/table"

# The example of transfer, shrunk, on made-up rows.
mkdir "$dir/sigmorphon2023"
for language in bel rus mkd; do
  for lemma in {p,t,k,m,n,s}{a,i,u}{l,r,v}; do
    printf '%s\tV;PST\t%s\n' "$lemma" "$lemma${language:0:1}"
  done >"$dir/sigmorphon2023/$language.trn"
done
transfer=("$flexion" experiment "$root/examples/transfer.yaml" --data "$dir" --resize 20 --seeds 1 --set steps=20)
"${transfer[@]}" --out "$dir/transfer-slurm" --slurm --partition check --time 10
await drained
setsid "${transfer[@]}" --out "$dir/transfer-local" &
killed=$!
await has_results "$dir/transfer-local" 7
kill -KILL -- "-$killed"
wait "$killed" || true
"${transfer[@]}" --out "$dir/transfer-local"
"$flexion" report "$dir/transfer-slurm" --seeds 1 | tee "$work/table"
"$flexion" report "$dir/transfer-local" --seeds 1 | diff - "$work/table"
has_results "$dir/transfer-slurm" 15
echo "The weights and the tables are the same."
