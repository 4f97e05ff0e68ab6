#!/usr/bin/env bash
# Runs bin/flexion on the real CUDA 12 libtorch, over a runtime that only counts, as a V100 and as an
# H100. It needs no card. It prints launches and reserved memory, and fails past their limits or at a
# use of CUDA that a card would refuse. It computes no values; the tests' stand-in cards do that.
#
#   torch/shim/setup.sh --cuda --prefix RUNTIME    (from conda-forge, which has the headers; 8 GB)
#   checks/cuda.sh RUNTIME TRAIN DEV               (each file of about 1,000 rows)
set -euo pipefail
(($# == 3)) || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
runtime=$(realpath "$1") train=$2 dev=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
g++ -std=c++20 -O1 -shared -fPIC -Wall -Wl,-soname,libcuda.so.1 -o "$work/libcuda.so.1" \
  -Wl,-rpath,"$runtime/libtorch/lib" -isystem "$runtime/libtorch/targets/x86_64-linux/include" "$here"/cuda/*.cpp
export SM COUNTS=$work/counts
failures=0

fail() {
  echo "FAILED: $*" >&2
  failures=$((failures + 1))
}

# Runs a command of flexion, and leaves what it did in $COUNTS.
flexion() {
  if ! LD_PRELOAD=$work/libcuda.so.1 FLEXION_RUNTIME=$runtime "$here/../bin/flexion" "$@" --device cuda >"$work/log" 2>&1; then
    tail -n 5 "$work/log" >&2
    exit 1
  fi
  if grep $'\tfault' "$COUNTS" >&2; then fail "flexion $*"; fi
}

train() { flexion train --train "$train" --out "$work/run" --overwrite --ensemble 1 "$@"; }

# Adds up the counts whose names begin so.
total() { awk -F '\t' -v name="$1" 'index($2, name) == 1 { sum += $1 } END { print sum + 0 }' "$COUNTS"; }

# Prints a figure, and fails if it is above a limit.
report() {
  printf 'sm_%s  %-58s %6s\n' "$SM" "$1" "$2"
  (($2 <= $3)) || fail "that is above $3"
}

# A longer run less a shorter one leaves out the start, and the recording of graphs.
launches_per_update() {
  local limit=$1 shorter
  shift
  train --steps 32 "$@"
  shorter=$(total launch)
  train --steps 96 "$@"
  report "launches an update, $*" $((($(total launch) - shorter) / 64)) "$limit"
}

# The runtime makes each search go on to its limit, which one form of 128 letters puts above that.
long_decoding() {
  local letters
  letters=$(printf 'a%.0s' {1..128})
  awk -F '\t' -v OFS='\t' -v form="$letters" 'NR == 1 { $3 = form } { print }' "$train" >"$work/long"
  flexion train --train "$work/long" --out "$work/run" --overwrite --preset wu2021 --steps 1
  for beam in 1 4; do
    flexion predict --model "$work/run" --beam $beam "$dev"
    report "MB to decode DEV for over 128 steps, wu2021, beam $beam" "$(total reserved)" 4000
  done
}

for SM in 70 90; do
  launches_per_update 40 --preset wu2021
  launches_per_update 1100 --preset wu2021 --cuda-graphs=false
  launches_per_update 600 --arch lstm
  launches_per_update 1000 --arch pointer
  launches_per_update 250 --arch lattice
  launches_per_update 200 --arch transducer
  (($(total 'launch cuDNN LSTM in 16 bits') > 0)) || fail "the transducer did not reach cuDNN in 16 bits"
  long_decoding
  # Three runs share 16 GB, and each process's CUDA context takes about 500 MB that is not counted here.
  train --preset wu2021 --aux ae --epochs 6 --eval-every 2 --dev "$dev" --test "$dev"
  report "MB for a wu2021 run with two tasks and its evaluations" "$(total reserved)" 4800
done
((failures == 0))
