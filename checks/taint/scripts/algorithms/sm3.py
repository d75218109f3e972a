"""SM3's back ends and kernels. `algorithm.py` explains the fields."""

from algorithm import Target

X86 = "shangmi_sm3::backend::x86_64"
ARM = "shangmi_sm3::backend::aarch64"

X86_64 = Target(
    kernels=[
        (f"{X86}::avx2::compress", "rorx"),
        (f"{X86}::avx2::compress", "vpshufb"),
        (f"{X86}::avx2::messages_x8", "vpaddd ymm"),
        (f"{X86}::avx2::counters_x8", "vpaddd ymm"),
        (f"{X86}::avx2::stitched_x8", "rorx"),
        (f"{X86}::avx2::stitched_x8", "vpaddd ymm"),
        (f"{X86}::avx512::compress", "rorx"),
        (f"{X86}::avx512::compress", "vprold"),
        (f"{X86}::avx512::messages_x8", "vpternlog. ymm"),
        (f"{X86}::avx512::counters_x8", "vpternlog. ymm"),
        (f"{X86}::avx512::stitched_x16", "rorx"),
        (f"{X86}::avx512::stitched_x16", "vpternlog. zmm"),
        (f"{X86}::avx512::messages_x32", "vpternlog. zmm"),
        (f"{X86}::avx512::messages_x16", "vpternlog. zmm"),
        (f"{X86}::avx512::counters_x16", "vpternlog. zmm"),
        (f"{X86}::vsm3::compress", "vsm3rnds2"),
        (f"{X86}::vsm3::compress", "vsm3msg1"),
    ],
    under_valgrind=["avx2", "portable"],
    scanned=[rf"{X86}::avx512::\w+", rf"{X86}::vsm3::\w+"],
    traced={
        "avx512": [f"{X86}::avx512::messages_x32", f"{X86}::avx512::stitched_x16"],
        "vsm3": [rf"{X86}::vsm3::\w+"],
        "vsm3-avx512": [rf"{X86}::vsm3::\w+"],
    },
)

AARCH64 = Target(
    kernels=[
        (f"{ARM}::neon::messages_x4", "sri v"),
        (f"{ARM}::neon::counters_x4", "sri v"),
        (f"{ARM}::neon::messages_x8", "sri v"),
        (f"{ARM}::neon::counters_x8", "sri v"),
        (f"{ARM}::sm3::compress", "sm3tt1a"),
        (f"{ARM}::sm3::compress", "sm3partw1"),
    ],
    traced={
        "arm-sm3": [rf"{ARM}::sm3::\w+"],
        "neon": [rf"{ARM}::neon::\w+"],
        "portable": [],
    },
)
