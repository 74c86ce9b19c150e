# Sourced by the other scripts: where things are, and how to enter the toolchain.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
toolchain=${OCRC_TOOLCHAIN:-$root/.toolchain/env}
downloads=$(dirname "$toolchain") # cross compilers and Debian roots lie beside the toolchain
build=$root/build/release

# Usage: fail PROBLEM [REMEDY...]
fail() {
  echo "$1" >&2
  (($# == 1)) || printf '  %s\n' "${@:2}" >&2
  exit 1
}

# Fails unless this is root on a system with apt.
install_system_packages() {
  [[ $EUID == 0 ]] && command -v apt-get >/dev/null || return
  echo "Installing $*" >&2
  { apt-get update -qq && apt-get install -qq --no-install-recommends "$@"; } >/dev/null
}

# Makes the toolchain if need be, and puts its programs, lavapipe and Vulkan layers in reach.
enter_toolchain() {
  "$root/scripts/toolchain"
  export PATH=$toolchain/bin:$PATH
  export CC=$toolchain/bin/gcc CXX=$toolchain/bin/g++ CMAKE_PREFIX_PATH=$toolchain
  # Appended, so that the system's GPU drivers are still found.
  export XDG_DATA_DIRS=${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:$toolchain/share
}

# Fills the array `lavapipe` with NAME=VALUE for each variable that puts a test on lavapipe.
lavapipe_variables() {
  local rows
  rows=$(python "$root/scripts/python/device_for_tests.py" --device lavapipe)
  mapfile -t lavapipe <<<"$rows"
}

# Installs a requirements file into the toolchain's Python, unless that was done already.
install_python_packages() {
  local stamp
  stamp=$toolchain/.installed-$(basename "$1")
  cmp -s "$1" "$stamp" && return
  python -m pip install --quiet --root-user-action=ignore --requirement "$1" >&2
  cp "$1" "$stamp"
}

# Points ocrc at the models of scripts/test-models, unless it has a folder already.
use_test_models() {
  OCRC_MODEL_DIR=${OCRC_MODEL_DIR:-$("$root/scripts/test-models")}
  export OCRC_MODEL_DIR
}

# Usage: build_preset PRESET [TARGET...]
# Builds the CMake targets named, or all of them, in build/PRESET. Silent when up to date.
build_preset() (
  local preset=$1 folder=$root/build/$1
  shift
  mkdir -p "$folder"
  exec >&2 9>"$folder/.lock"
  flock 9
  cd "$root"
  [[ -e $folder/build.ninja ]] || cmake --preset "$preset" --log-level=WARNING
  ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" |
    sed -u -E '/^ninja: (Entering|no work)|Re-checking globbed/d'
)
