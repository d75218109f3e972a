# shellcheck shell=bash
# What the stages `kernels` and `taint` share: their tools, and the builds of checks/taint that they read.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export PYTHONDONTWRITEBYTECODE=1

# These symbol names say which back end a generic function was compiled for.
readonly NAMES=-Csymbol-mangling-version=v0

# build_x86_64 OPT_LEVEL: builds into target/taint-OPT_LEVEL/release.
build_x86_64() {
    RUSTFLAGS="$NAMES --cfg shangmi_taint" \
        CARGO_PROFILE_RELEASE_OPT_LEVEL=$1 CARGO_PROFILE_RELEASE_DEBUG=line-tables-only \
        show cargo build --quiet --locked --release -p taint --bins --examples \
        --features qemu-plugin --target-dir "target/taint-$1"
}

build_aarch64() {
    RUSTFLAGS=$NAMES show .ci/emulation/cross.sh aarch64 build --quiet --locked --release -p taint \
        --target-dir target/taint-aarch64
}

# shellcheck disable=SC2034
readonly X86_64=target/taint-3/release/taint \
    AARCH64=target/taint-aarch64/aarch64-unknown-linux-gnu/release/taint

need llvm-objdump-22 llvm-22
