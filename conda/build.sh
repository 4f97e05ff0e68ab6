#!/usr/bin/env bash
# Builds the conda package. The binary looks for its shim in ../third_party, so both go in a folder of their own.
set -euo pipefail

home=$PREFIX/libexec/flexion
bash torch/shim/setup.sh --libtorch "$PREFIX" --prefix runtime
mkdir -p "$home/third_party" "$PREFIX/bin" "$PREFIX/share/flexion"
cp runtime/libflexion.so "$home/third_party" # The package builder points it at the environment's libtorch.

# Go fetches the release that go.mod asks for, if conda-forge's is older.
GOTOOLCHAIN=auto CGO_ENABLED=1 go build -trimpath -buildvcs=false -modcacherw -o "$home/bin/flexion" ./cmd/flexion
ln -s ../libexec/flexion/bin/flexion "$PREFIX/bin/flexion"

cp -r README.md CHANGELOG.md docs examples "$PREFIX/share/flexion"
"$PYTHON" -m pip install --no-deps --no-build-isolation ./python
