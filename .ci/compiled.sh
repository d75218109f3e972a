# shellcheck shell=bash
# What the stages `kernels` and `taint` share: the builds of checks/taint.
# Their arguments name algorithms and architectures, as in `.ci/taint sm4 x86_64`. The default is all.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export PYTHONDONTWRITEBYTECODE=1

readonly SCRIPTS=checks/taint/scripts
algorithms=() architectures=() status=0
for word; do
    if [[ $word == x86_64 || $word == aarch64 ]]; then
        architectures+=("$word")
    elif [[ -f $SCRIPTS/algorithms/$word.py ]]; then
        algorithms+=("$word")
    else
        echo "'$word' is not x86_64, aarch64 or an algorithm in $SCRIPTS/algorithms" >&2
        exit 2
    fi
done
((${#algorithms[@]})) || mapfile -t algorithms < <(basename --suffix=.py $SCRIPTS/algorithms/*.py)

wants() {
    [[ ${architectures[*]:-$1} == *$1* ]]
}

# check SCRIPT ARGUMENTS...: a failure sets `status`, so that one run shows every fault.
check() {
    # shellcheck disable=SC2034
    show python3 "$SCRIPTS/$1.py" "${@:2}" "${algorithms[@]}" || status=1
}

# These symbol names say which back end a generic function was compiled for.
readonly NAMES=-Csymbol-mangling-version=v0

# build_x86_64 OPT_LEVEL: builds into target/taint-OPT_LEVEL/release.
build_x86_64() {
    RUSTFLAGS="$NAMES --cfg shangmi_taint" \
        CARGO_PROFILE_RELEASE_OPT_LEVEL=$1 CARGO_PROFILE_RELEASE_DEBUG=line-tables-only \
        show cargo build --quiet --locked --release -p taint --bins --examples \
        --no-default-features --features "qemu-plugin ${algorithms[*]}" --target-dir "target/taint-$1"
}

build_aarch64() {
    RUSTFLAGS=$NAMES show .ci/emulation/cross.sh aarch64 build --quiet --locked --release -p taint \
        --no-default-features --features "${algorithms[*]}" --target-dir target/taint-aarch64
}

# shellcheck disable=SC2034
readonly X86_64=target/taint-3/release/taint \
    AARCH64=target/taint-aarch64/aarch64-unknown-linux-gnu/release/taint
