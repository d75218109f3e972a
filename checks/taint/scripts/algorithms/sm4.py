"""SM4's back ends and kernels. `algorithm.py` explains the fields."""

import re
from collections.abc import Iterator
from pathlib import Path

from algorithm import Target

SOURCE = Path(__file__).parents[4] / "sm4/src/backend"

# Module: its instruction for the S-box, for the widest batch, and for GHASH.
INSTRUCTIONS = {
    "aesni_ssse3": ("aesenc", "aesenclast xmm", "pclmul"),
    "aesni_avx2": ("vaesenc", "vaesenclast xmm", "vpclmul"),
    "vaes_avx2": ("vaesenc", "vaesenclast ymm", r"vpclmul\w+ ymm"),
    "gfni_avx2": ("vgf2p8affineinvqb", "vgf2p8affineinvqb ymm", r"vpclmul\w+ ymm"),
    "gfni_avx512": ("vgf2p8affineinvqb", "vgf2p8affineinvqb zmm", r"vpclmul\w+ zmm"),
    "vsm4": ("vsm4(rnds|key)4", "vsm4rnds4 ymm", r"vpclmul\w+ ymm"),
    "neon": ("tbx", "tbx", None),
    "aese": ("aese", "aese", "pmull"),
    "sm4e": ("sm4e", "sm4e ", "pmull"),
}

# The back ends and their batches come from the source, so that none is left out.
BATCHES = {
    (path.parent.name, path.stem): batches
    for path in sorted(SOURCE.glob("*/*.rs"))
    if path.parent.name in {"x86_64", "aarch64"}
    and (batches := re.findall(r"^ +(batch\d+):", path.read_text(), re.MULTILINE))
}
if differing := {module for _, module in BATCHES} ^ set(INSTRUCTIONS):
    raise LookupError(f"not both in {SOURCE} and in INSTRUCTIONS: {sorted(differing)}")


def kernels(arch: str) -> Iterator[tuple[str, str]]:
    for (folder, module), batches in BATCHES.items():
        if folder != arch:
            continue
        path = f"shangmi_sm4::backend::{arch}::{module}"
        sbox, widest, ghash = INSTRUCTIONS[module]
        yield f"{path}::{batches[0]}", widest
        yield from ((f"{path}::{name}", sbox) for name in [*batches[1:], "chain", "expand_key"])
        source = (SOURCE / folder / f"{module}.rs").read_text()
        if " fused:" in source:
            yield from ((f"{path}::fused_{mode}", widest) for mode in ("ecb", "ctr", "cbc", "xex"))
        if ghash:
            yield from ((f"{path}::{name}", ghash) for name in ("ghash", "short_ghash"))
            if " stitched:" in source:
                yield from ((f"{path}::stitched", part) for part in (widest, ghash))


def functions(arch: str, back_end: str) -> str:
    """A back end's entry points. `detected` runs before any trace, and sees no secret."""
    return rf"shangmi_sm4::backend::{arch}::{back_end.replace('-', '_')}::(?!detected$)\w+"


BEYOND_VALGRIND = ["gfni-avx512", "gfni-avx2", "vaes-avx2", "vsm4"]

X86_64 = Target(
    kernels=list(kernels("x86_64")),
    under_valgrind=["aesni-avx2", "aesni-ssse3", "portable"],
    scanned=[functions("x86_64", name) for name in BEYOND_VALGRIND],
    traced={name: [functions("x86_64", name)] for name in BEYOND_VALGRIND},
)

AARCH64 = Target(
    kernels=list(kernels("aarch64")),
    traced={
        **{name: [functions("aarch64", name)] for name in ("sm4e", "aese", "neon")},
        "portable": [],
    },
)
