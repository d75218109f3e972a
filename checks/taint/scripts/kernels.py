"""Checks that each kernel has the instruction that it is named for, and no call in its rounds.

Usage: kernels.py EXECUTABLE

This catches a back end that only delegates, and intrinsics that were not inlined.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from disassembly import Function, architecture, conclude, disassemble, named

SM4_SOURCE = Path(__file__).parents[3] / "sm4/src/backend"

# Module: its instruction for the S-box, for the widest batch, and for GHASH.
SM4 = {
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

SM3 = {
    "x86_64": [
        ("x86_64::avx2::compress", "rorx"),
        ("x86_64::avx2::compress", "vpshufb"),
        ("x86_64::avx2::messages_x8", "vpaddd ymm"),
        ("x86_64::avx2::counters_x8", "vpaddd ymm"),
        ("x86_64::avx512::compress", "rorx"),
        ("x86_64::avx512::compress", "vprold"),
        ("x86_64::avx512::messages_x8", "vpternlog. ymm"),
        ("x86_64::avx512::counters_x8", "vpternlog. ymm"),
        ("x86_64::avx512::messages_x16", "vpternlog. zmm"),
        ("x86_64::avx512::counters_x16", "vpternlog. zmm"),
        ("x86_64::vsm3::compress", "vsm3rnds2"),
        ("x86_64::vsm3::compress", "vsm3msg1"),
    ],
    "aarch64": [
        ("aarch64::neon::messages_x4", "sri v"),
        ("aarch64::neon::counters_x4", "sri v"),
        ("aarch64::neon::messages_x8", "sri v"),
        ("aarch64::neon::counters_x8", "sri v"),
        ("aarch64::sm3::compress", "sm3tt1a"),
        ("aarch64::sm3::compress", "sm3partw1"),
    ],
}

FORMULA = r"<.*::Jacobian>::{}::<.*::{}>"
SM2 = {
    "x86_64": [
        (FORMULA.format("double", "Mulx"), "adox"),
        (FORMULA.format("add_distinct", "Mulx"), "adox"),
        (r"shangmi_sm2::.*::mulx::scan::<\d+>", r"vp\w+ ymm"),
        (r"shangmi_sm2::.*::ifma::scan::<\d+>", "vpternlog. zmm"),
        (r"shangmi_sm2::.*::ifma::sum", "vpmadd52huq zmm"),
    ],
    "aarch64": [(FORMULA.format(name, "Umulh"), "umulh") for name in ("double", "add_distinct")],
}

# This one calls through a register for each term of its sum, which is a whole table scan.
MAY_CALL = "shangmi_sm2::backend::x86_64::ifma::sum"


def sm4_kernels(arch: str) -> Iterator[tuple[str, str]]:
    """Takes the back ends and their batches from the source, so that none is left out."""
    for path in sorted((SM4_SOURCE / arch).glob("*.rs")):
        if not (batches := re.findall(r"^ +(batch\d+):", path.read_text(), re.MULTILINE)):
            continue
        module = f"shangmi_sm4::backend::{arch}::{path.stem}"
        sbox, widest, ghash = SM4[path.stem]
        yield f"{module}::{batches[0]}", widest
        yield from ((f"{module}::{name}", sbox) for name in [*batches[1:], "chain", "expand_key"])
        if ghash:
            yield f"{module}::ghash", ghash


def reachable(edges: list[list[int]], starts: list[int]) -> set[int]:
    found, pending = set(starts), list(starts)
    while pending:
        new = set(edges[pending.pop()]) - found
        found |= new
        pending += new
    return found


def fault_in(function: Function, pattern: str) -> str | None:
    """A call is in the rounds if the instruction can run both before it and after it."""
    uses = [i for i, instruction in enumerate(function.code) if re.match(pattern, instruction.text)]
    if not uses:
        return f"{function.name} has no `{pattern}`"
    for i in sorted(reachable(function.successors, uses)):
        if function.name == MAY_CALL and re.fullmatch(r"call r\w+", function.code[i].text):
            continue
        if function.code[i].is_call and reachable(function.successors, [i]).intersection(uses):
            return f"a call in the rounds of {function.where(function.code[i])}"
    return None


def fault(functions: list[Function], name: str, pattern: str) -> str:
    if not (found := named(functions, name)):
        return f"{name} is missing"
    return "\n".join(filter(None, (fault_in(function, pattern) for function in found)))


def main(executable: str) -> None:
    arch, functions = architecture(executable), disassemble(executable)
    sm4 = list(sm4_kernels(arch))
    kernels = [
        *sm4,
        *((f"shangmi_sm3::backend::{name}", pattern) for name, pattern in SM3[arch]),
        *SM2[arch],
    ]
    faults = [fault(functions, *kernel) for kernel in kernels]
    if not sm4:
        faults.append(f"no back end in {SM4_SOURCE / arch}")
    for name, pattern, expected in [
        ("taint::controls::absent", "mov", "is missing"),
        ("taint::controls::table", "v?aese", "has no"),
        ("taint::sm4::blocks", "mov", "a call in the rounds"),
    ]:
        if expected not in fault(functions, name, pattern):
            faults.append(f"the control {name} was not caught")
    count = len({name for name, _ in kernels})
    conclude(filter(None, faults), f"{arch}: {count} kernels have their instructions, inlined")


if __name__ == "__main__":
    main(*sys.argv[1:])
