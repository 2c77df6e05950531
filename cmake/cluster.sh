#!/bin/sh
# Installs what is missing, builds spectral-cluster and runs it with the arguments given. With none
# it clusters the built-in moons and cloud, and leaves the labels and a plot in build/.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/cluster
. "$root/cmake/setup.sh"

need_build_packages
# Standard output is left for the labels.
cmake -S "$root" -B "$build" -DSPECTRAL_BUILD_TESTS=OFF --log-level=WARNING >&2
cmake --build "$build" --target spectral-cluster >&2

[ $# -gt 0 ] || set -- --output "$root/build/labels.csv" --plot "$root/build/moons.svg"
exec "$build/examples/spectral-cluster" "$@"
