# shellcheck shell=bash
# What the stages share. Sourcing it moves to the workspace's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/shangmi
export PATH=$CACHE/python/bin:$CACHE/cargo-deny/bin:$PATH
export CARGO_INCREMENTAL=0

MSRV=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
export MSRV

# The crates that work without std.
# shellcheck disable=SC2034
CORE=(-p shangmi-sm3 -p shangmi-sm4 -p sm-kdf -p shangmi-sm2)

# Runs a command after printing it.
show() {
    echo "+ $*" >&2
    "$@"
}

# need PROGRAM PACKAGE: installs the Debian package if the program is missing.
need() {
    command -v "$1" >/dev/null && return
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get -qq update
    "${sudo[@]}" apt-get -qq install --yes --no-install-recommends "$2"
}
