# Shell functions that install what the project's commands need.

# Each compiler process takes up to 2 GB, hence the cap.
jobs=$(nproc 2> /dev/null || getconf _NPROCESSORS_ONLN)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs < 4 ? jobs : 4))}
export CMAKE_BUILD_PARALLEL_LEVEL="$jobs" CTEST_PARALLEL_LEVEL="$jobs"

# Installs those of the named Debian packages that are missing. Without apt it does nothing, and
# CMake finds or fetches the libraries.
need_packages() {
  command -v apt-get > /dev/null && command -v dpkg-query > /dev/null || return 0
  missing=
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "Installing$missing" >&2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq >&2
  $as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends $missing >&2
}

# Installs the libraries that the project needs, and any further packages named. The compiler and
# CMake are the user's own, as Debian 12's are too old.
need_build_packages() {
  need_packages ninja-build libeigen3-dev libspectra-dev libnanoflann-dev \
    libcli11-dev nlohmann-json3-dev libstb-dev libfast-float-dev libhnswlib-dev "$@"
  if command -v ninja > /dev/null; then export CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}"; fi
}

# need_conda_env PREFIX PACKAGES... creates a conda-forge environment unless PREFIX holds one.
need_conda_env() {
  prefix=$1
  shift
  ls "$prefix"/conda-meta/*.json > /dev/null 2>&1 && return 0
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "This needs $* from conda-forge: install micromamba, mamba or conda first." >&2
    return 1
  }
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
}

# gather_headers FOLDER INCLUDE_DIR... copies the dependencies' headers, laid out as their
# repositories are and apart from the system's C library.
gather_headers() {
  folder=$1
  shift
  mkdir -p "$folder/include"
  for dir; do
    for headers in Eigen include/Spectra include/nanoflann.hpp; do
      found=$dir/${headers#include/}
      if [ -e "$found" ] && [ ! -e "$folder/$headers" ]; then cp -RL "$found" "$folder/$headers"; fi
    done
  done
}
