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

# Builds what `cargo test --workspace` builds, and every program. Stages that need one program call
# this, because `-p` would choose other features and so compile the libraries again.
build_workspace() {
    show cargo build --quiet --locked --workspace --bins --tests --examples
}

# Prints `--package=NAME` for each library that users get.
published() {
    cargo metadata --no-deps --format-version 1 | python3 -c '
import json, sys
for package in json.load(sys.stdin)["packages"]:
    if package["publish"] is None and any("lib" in it["kind"] for it in package["targets"]):
        print("--package=" + package["name"])'
}

# copy_tree FOLDER [COMMIT]: by default, of the working tree. The copies are dated now, so that
# cargo never takes them for those of another tree that it has built into the same place.
copy_tree() {
    rm -rf "$1"
    mkdir -p "$1"
    if (($# > 1)); then
        git archive "$2"
    else
        git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T -
    fi | tar -xm -C "$1"
}
