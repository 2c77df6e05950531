#!/bin/sh
# Installs what is missing, builds everything and runs the tests.
#   cmake/test.sh             with the default compiler
#   cmake/test.sh PRESET...   with presets of CMakePresets.json
#   cmake/test.sh matrix      with every compiler, dependency set and sanitizer (slow)
set -eu
cd "$(dirname "$0")/.."
. cmake/setup.sh

[ $# -gt 0 ] || set -- default
[ "$1" != matrix ] || set -- gcc gcc-serial clang clang-serial conda asan tsan libc++ mingw aarch64

need_build_packages catch2 git libopenmpi-dev openmpi-bin
failed=
for preset; do
  targets=all
  case $preset in
    clang* | asan | tsan) need_packages clang-22 libomp-22-dev libclang-rt-22-dev llvm-22 ;;
    conda) need_conda_env "$PWD/build/conda-prefix" eigen=5 nanoflann catch2=3 cli11=2 nlohmann_json=3 fast_float=8 ;;
    libc++)
      need_packages clang-22 libc++-22-dev libc++abi-22-dev
      targets="spectral-host spectral-cluster" # Debian's Catch2 is built for libstdc++
      ;;
    mingw) need_packages clang-22 g++-mingw-w64-x86-64-posix ;;
    aarch64) need_packages clang-22 g++-aarch64-linux-gnu qemu-user ;;
  esac
  case $preset in mingw | aarch64) gather_headers build/headers /usr/include/eigen3 /usr/include ;; esac
  cmake --preset "$preset" && cmake --build "build/$preset" --target $targets &&
    { [ "$preset" = mingw ] || ctest --preset "$preset"; } || failed="$failed $preset"
done
[ -z "$failed" ] || { echo "Failed:$failed" >&2; exit 1; }
