# Sourced by the other scripts: where things are, and how to enter the toolchain.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
toolchain=${OCRC_TOOLCHAIN:-$root/.toolchain/env}
build=$root/build/release

# Makes the toolchain if need be, and puts its programs, lavapipe and Vulkan layers in reach.
enter_toolchain() {
  "$root/scripts/toolchain"
  export PATH=$toolchain/bin:$PATH
  export CC=$toolchain/bin/gcc CXX=$toolchain/bin/g++ CMAKE_PREFIX_PATH=$toolchain
  # Appended, so that the system's GPU drivers are still found.
  export XDG_DATA_DIRS=${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:$toolchain/share
}

# Installs a requirements file into the toolchain's Python, unless that was done already.
install_python_packages() {
  local stamp
  stamp=$toolchain/.installed-$(basename "$1")
  cmp -s "$1" "$stamp" && return
  python -m pip install --quiet --root-user-action=ignore --requirement "$1" >&2
  cp "$1" "$stamp"
}
