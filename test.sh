#!/usr/bin/env bash
# Sets up what is missing, then runs the tests. Arguments go to go test.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
./build.sh
go test "$@" ./...
