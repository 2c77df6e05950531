#!/bin/sh
# check.sh CHECK INCLUDE_DIR...: uses the library from outside the checkout, as a consumer would.
# CHECK is one of the check_ functions below. CXX and CMAKE_PREFIX_PATH come from the environment.
set -eu
check=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

warnings="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"

. "$root/cmake/setup.sh"
gather_headers dependencies "$@"

compile() {
  "$CXX" -std=c++23 $warnings -I "$root/include" -isystem dependencies -isystem dependencies/include "$@"
}

configure_library() {
  cmake -S "$root" -B library -DSPECTRAL_BUILD_TESTS=OFF -DSPECTRAL_BUILD_EXAMPLES=OFF "$@"
}

run_consumer() {
  cmake -S "$here/consumer" -B consumer -DCMAKE_CXX_FLAGS="$warnings" \
    -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON --no-warn-unused-cli "$@"
  cmake --build consumer
  consumer/consumer
}

check_find_package() {
  configure_library
  cmake --install library --prefix installed
  mv installed moved
  run_consumer -DCMAKE_PREFIX_PATH="$work/moved" -DPRECOMPILED=ON -DCMAKE_UNITY_BUILD=ON
}

# The package is made as on a machine without the dependencies, so it must carry them.
check_cpack() {
  configure_library -DFETCHCONTENT_SOURCE_DIR_EIGEN3="$work/dependencies" \
    -DFETCHCONTENT_SOURCE_DIR_SPECTRA="$work/dependencies" \
    -DFETCHCONTENT_SOURCE_DIR_NANOFLANN="$work/dependencies"
  cpack --config library/CPackConfig.cmake
  mkdir unpacked
  tar -xzf spectral-*.tar.gz -C unpacked --strip-components 1
  rm -r dependencies library
  (cd unpacked/include/spectral-third-party && ls Eigen/Core Spectra/SymEigsSolver.h nanoflann.hpp)
  run_consumer -DCMAKE_PREFIX_PATH="$work/unpacked" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_Spectra=ON -DCMAKE_DISABLE_FIND_PACKAGE_nanoflann=ON
}

# The repository is made afresh, so that uncommitted edits and source archives are checked too.
check_fetch_content() {
  git init --quiet --initial-branch main repository
  cp -R "$root/CMakeLists.txt" "$root/cmake" "$root/include" repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false \
    commit --quiet --message snapshot
  run_consumer -DGIT_URL="file://$work/repository"
}

check_add_subdirectory() {
  run_consumer -DSUBDIRECTORY="$root" -DSPECTRAL_OPENMP=OFF
  cmake --install consumer --prefix installed
  [ ! -e installed ] || { echo "As a subproject spectral installs files" >&2; exit 1; }
}

# Without CMake, in the dialect that g++ takes by default, and in two translation units.
check_include_path() {
  compile -std=gnu++20 "$here/consumer/main.cpp" "$here/consumer/rings.cpp" -o consumer
  ./consumer
}

check_headers_alone() {
  (cd "$root/include" && find spectral -name '*.hpp' -not -path 'spectral/mpi*') | while read -r header; do
    echo "#include <$header>" | compile -fsyntax-only -x c++ -
  done
  if grep -rnE '^ *# *define ' "$root/include" | grep -v 'define SPECTRAL_'; then
    echo "These macros would leak to consumers" >&2
    exit 1
  fi
}

"check_$check"
