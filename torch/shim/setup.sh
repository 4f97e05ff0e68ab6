#!/usr/bin/env bash
# Installs libtorch and builds the shim against it. Needs no Go, and with --libtorch no network.
set -euo pipefail

version=2.10.0
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=$(dirname "$(dirname "$source_dir")")/third_party
cxx=${CXX:-g++}
system=$(uname -sm) library=so
[[ $system != Darwin* ]] || library=dylib
kind='' given='' command=${FLEXION_COMMAND:-./build.sh}

usage() {
  cat <<USAGE
Usage: $command [--cpu | --cuda] [--libtorch DIR]

Installs libtorch $version in $prefix, and builds Flexion's shim against it.

  --cpu, --cuda    the build of libtorch; by default the one installed, else CUDA if there is a card
  --libtorch DIR   use an unpacked libtorch, a PyTorch install or an environment that holds one;
                   for a V100, a cu126 build
  --prefix DIR     install there instead (then set FLEXION_RUNTIME=DIR)

Without --libtorch, it comes from conda-forge if micromamba, mamba or conda is on PATH, else from
PyTorch's archive. FLEXION_LIBTORCH_URL replaces that archive's address, FLEXION_LIBTORCH_SHA256
is checked against it if set, and CXX names the C++ compiler.
USAGE
}

say() { echo "$*" >&2; }
fail() { say "${command#./}: $1"; exit "${2:-1}"; }
need() { command -v "$1" >/dev/null || fail "$2 $1 is not on PATH; install it and run this again"; }

# macOS has neither sha256sum nor flock, but has Perl.
sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }
lock() { if command -v flock >/dev/null; then flock 9; else perl -e 'open my $file, ">&=", 9; flock $file, 2'; fi; }

# Prints the lowest compute capability among the cards, as 70 for a V100; nothing without a card.
capability() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d '. ' | grep -E '^[0-9]+$' | sort -n | head -1 || true
}

# Prints the folder at or under $1 that holds libtorch's lib/ and include/.
locate() {
  local dir
  for dir in "$1" "$1/libtorch" "$1/torch" "$1"/lib/python3*/site-packages/torch; do
    if [[ -e $dir/lib/libtorch_cpu.$library && -e $dir/include/ATen/ATen.h ]]; then
      (cd "$dir" && pwd -P)
      return
    fi
  done
  return 1
}

kind_of() { if [[ -e $1/lib/libtorch_cuda.so ]]; then echo cuda; else echo cpu; fi; }

# conda-forge's CUDA 12.9 build holds code for sm_50 to sm_120. CUDA 13 cannot target a V100.
from_conda() {
  local blas=generic target=linux-aarch64 packages
  [[ $system != *x86_64 ]] || blas=mkl target=linux-64
  packages=("libtorch=$version=cpu_$blas*")
  [[ $kind == cpu ]] || packages=("libtorch=$version=cuda129_$blas*" "cuda-cudart-dev_$target" "cuda-crt-dev_$target")
  say "Installing libtorch $version ($kind) from conda-forge with $1"
  # The override lets a login node without a card install the CUDA build.
  CONDA_OVERRIDE_CUDA=12.9 "$1" create --yes --quiet --prefix "$work/download" --override-channels --channel conda-forge \
    "${packages[@]}" >&2 || fail "$1 could not install libtorch; nothing was changed"
}

from_archive() {
  local build=cpu url card
  if [[ $kind == cuda ]]; then
    # The CUDA 12.6 build keeps sm_70; cards from sm_100 on need 12.8.
    card=$(capability)
    if ((${card:-70} >= 100)); then build=cu128; else build=cu126; fi
  fi
  case $system in
    *x86_64) url=https://download.pytorch.org/libtorch/$build/libtorch-shared-with-deps-$version%2B$build.zip ;;
    Darwin*) url=https://download.pytorch.org/libtorch/cpu/libtorch-macos-arm64-$version.zip ;;
    *) url='' ;;
  esac
  url=${FLEXION_LIBTORCH_URL:-$url}
  [[ -n $url ]] || fail "PyTorch has no libtorch archive for $system; install micromamba, or give --libtorch with a PyTorch install"
  need curl "the downloader"
  need unzip "the unpacker"
  say "Downloading $url"
  curl --fail --location --progress-bar --output "$work/libtorch.zip" "$url" || fail "could not download $url; nothing was changed"
  if [[ -n ${FLEXION_LIBTORCH_SHA256:-} ]]; then
    [[ $(sha256 <"$work/libtorch.zip") == "$(tr A-F a-f <<<"$FLEXION_LIBTORCH_SHA256") "* ]] || fail "$url does not have the SHA-256 given"
  fi
  unzip -q "$work/libtorch.zip" -d "$work/download" || fail "$url is not a whole zip archive; nothing was changed"
  [[ $system != Darwin* ]] || use_own_openmp "$work/download/libtorch/lib"
}

# PyTorch's macOS archive may name libomp by its path on the machine that built it, such as /opt/llvm-openmp.
use_own_openmp() {
  local file named
  for file in "$1"/*.dylib; do
    named=$(otool -L "$file" | awk '$1 ~ /^\/.*\/libomp\.dylib$/ { print $1; exit }')
    [[ -n $named && ! -e $named && $file != */libomp.dylib ]] || continue
    [[ -e $1/libomp.dylib ]] || fail "the archive needs $named; install micromamba, and run this again"
    install_name_tool -change "$named" @loader_path/libomp.dylib "$file"
    codesign --force --sign - "$file" # Apple silicon loads no library whose signature is broken.
  done
}

# Fails if this machine has a V100, and the libtorch at $1 lists its targets without that one.
check_volta() {
  local targets
  [[ $(kind_of "$1") == cuda && $(capability) == 70 ]] || return 0
  targets=$(grep -aohE 'code=sm_[0-9]+' "$1"/lib/libtorch_{cpu,cuda}.so || true)
  [[ -z $targets || $targets == *sm_70* ]] || fail "$given has no code for this V100 (sm_70); use a cu126 build of PyTorch"
}

# Sets $torch to the libtorch to build against. A new one waits in $work until the shim is built.
choose_libtorch() {
  local tool
  if [[ -n $given ]]; then
    torch=$(locate "$given") || fail "$given holds no libtorch (no lib/libtorch_cpu.$library with include/ATen/ATen.h)"
    [[ $kind != cuda || $(kind_of "$torch") == cuda ]] || fail "$given is a CPU build of libtorch, but --cuda was asked for"
    check_volta "$torch"
    ln -s "$torch" "$work/libtorch"
    return
  fi
  if torch=$(locate "$prefix/libtorch") && [[ -z $kind || $kind == "$(kind_of "$torch")" ]]; then
    if [[ -z $kind && $(kind_of "$torch") == cpu && -n $(capability) ]]; then
      say "This machine has a GPU but the installed libtorch is for CPUs; --cuda replaces it"
    fi
    return
  fi
  if [[ -z $kind ]]; then
    if [[ -n $(capability) ]] || nvidia-smi -L 2>/dev/null | grep -q '^GPU'; then kind=cuda; else kind=cpu; fi
  fi
  for tool in micromamba mamba conda ''; do
    if command -v "$tool" >/dev/null; then break; fi
  done
  if [[ -n $tool ]]; then from_conda "$tool"; else from_archive; fi
  torch=$(locate "$work/download") || fail "the download holds no libtorch; nothing was changed"
  mv "$torch" "$work/libtorch"
  torch=$work/libtorch
}

# Changes when the shim's sources, the compiler or libtorch do.
fingerprint() {
  {
    cat "$source_dir"/{shim.cpp,shim.h,objects.h,pool.h,graphs.h,setup.sh}
    "$cxx" --version
    wc -c <"$torch/lib/libtorch_cpu.$library"
    date -r "$torch/lib/libtorch_cpu.$library" +%s
    if cuda_headers >/dev/null; then echo graphs; fi
  } | sha256
}

# Prints the folder of CUDA's own headers, which only CUDA graphs need.
cuda_headers() {
  local dir nvcc
  nvcc=$(command -v nvcc || true)
  for dir in "$torch"/targets/*-linux "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda; do
    if [[ -e $dir/include/cuda_runtime_api.h && -e $dir/include/crt/host_defines.h ]]; then
      echo "$dir/include"
      return
    fi
  done
  return 1
}

compile() {
  local abi=0 libraries=(-ltorch_cpu -lc10) linking=("-Wl,-rpath,@loader_path/libtorch/lib")
  if grep -q __cxx11 "$torch/lib/libc10.$library"; then abi=1; fi
  # Nothing need name a symbol of torch_cuda: loading it is what registers the CUDA kernels.
  [[ $(kind_of "$torch") == cpu ]] || libraries+=(-ltorch_cuda -lc10_cuda)
  # shellcheck disable=SC2016 # $ORIGIN is for the loader.
  [[ $system == Darwin* ]] || linking=("-Wl,--no-as-needed" "-Wl,--no-undefined" '-Wl,-rpath,$ORIGIN/libtorch/lib')
  "$cxx" -std=c++20 -O2 -shared -fPIC -Wall "-D_GLIBCXX_USE_CXX11_ABI=$abi" "$@" \
    -isystem "$torch/include" -isystem "$torch/include/torch/csrc/api/include" "$source_dir/shim.cpp" \
    -L"$torch/lib" "${linking[@]}" "${libraries[@]}" -ldl \
    -o "$work/libflexion.so"
}

build_shim() {
  local headers
  say "Building the shim ($(kind_of "$torch"))"
  if [[ $(kind_of "$torch") == cuda ]] && headers=$(cuda_headers); then
    if compile -DFLX_GRAPHS -isystem "$headers"; then return; fi
    say "The CUDA headers in $headers do not suit this libtorch; building without CUDA graphs"
  fi
  compile || fail "the shim did not build against $torch; nothing was changed"
}

while (($#)); do
  case $1 in
    --cpu | --cuda)
      [[ -z $kind || $kind == "${1#--}" ]] || fail "give --cpu or --cuda, not both" 2
      kind=${1#--}
      ;;
    --libtorch | --prefix)
      [[ -n ${2:-} ]] || fail "$1 needs a folder" 2
      if [[ $1 == --prefix ]]; then prefix=$2; else given=$2; fi
      shift
      ;;
    --libtorch=?*) given=${1#*=} ;;
    -h | --help) usage; exit ;;
    *) fail "unknown argument $1; see --help" 2 ;;
  esac
  shift
done

case $system in
  'Linux x86_64' | 'Linux aarch64') ;;
  'Darwin arm64') [[ $kind != cuda ]] || fail "macOS has no CUDA" ;;
  *) [[ $system == Linux* && -n $given ]] || fail "libtorch is fetched for Linux on x86-64 and arm64, and macOS on Apple silicon; on Windows, use WSL" ;;
esac
need "$cxx" "the C++ compiler"
mkdir -p "$prefix"
prefix=$(cd "$prefix" && pwd -P)
exec 9>"$prefix/.lock"
lock
work=$prefix/.partial
rm -rf "$work"
mkdir "$work"
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP

choose_libtorch
# Naming the libtorch that is already installed must not replace it with a link to itself.
if [[ $torch == "$(locate "$prefix/libtorch" || true)" ]]; then rm -f "$work/libtorch"; fi
if [[ ! -e $prefix/libflexion.so || $(fingerprint) != "$(cat "$prefix/.built" 2>/dev/null)" ]]; then
  build_shim
  fingerprint >"$work/.built"
fi

trap '' INT TERM HUP
if [[ -e $work/libtorch ]]; then
  if [[ -e $prefix/libtorch || -L $prefix/libtorch ]]; then mv "$prefix/libtorch" "$work/old"; fi
  mv "$work/libtorch" "$prefix/libtorch"
fi
if [[ -e $work/libflexion.so ]]; then mv "$work/libflexion.so" "$work/.built" "$prefix/"; fi
