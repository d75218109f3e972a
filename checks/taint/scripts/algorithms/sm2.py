"""SM2's back ends and kernels. `algorithm.py` explains the fields."""

from algorithm import Target

FORMULA = r"<.*::Jacobian>::{}::<.*::{}>"

# Every vector instruction of IFMA is in some instance of this one function.
IFMA = r"shangmi_sm2::backend::x86_64::ifma::vector::enabled::<{}>"
LANE_FORMULAS = [
    IFMA.format(rf".*::{point}<[\w:]+>>::{name}<[\w:]+>::\{{closure#0\}}")
    for point, name in [
        ("Jacobian", "double"),
        ("Jacobian", "add_distinct"),
        ("Xyzz", "add_affine"),
        ("Xyzz", "add"),
    ]
]
SCAN = IFMA.format(r".*::table::scan<\d+>::\{closure#0\}")
OWN_LOOKUP, SHARED_LOOKUP = (IFMA.format(rf".*::Digits<{width}, 8>>::term<.*") for width in (4, 6))

# The operations that are not traced allocate, or go on to use public results, which vary with the
# secrets.
X86_64 = Target(
    kernels=[
        (FORMULA.format("double", "Mulx"), "adox"),
        (FORMULA.format("add_distinct", "Mulx"), "adox"),
        (r"shangmi_sm2::.*::mulx::scan::<\d+>", r"vp\w+ ymm"),
        (SCAN, "vpternlog. zmm"),
        (OWN_LOOKUP, "vpternlog. zmm"),
        (SHARED_LOOKUP, "vperm[it]2q zmm"),
        *((formula, "vpmadd52huq zmm") for formula in LANE_FORMULAS),
    ],
    under_valgrind=["mulx-adx", "portable", "detected"],
    scanned=[IFMA.format(".*")],
    traced={"avx512-ifma": [SCAN, OWN_LOOKUP, SHARED_LOOKUP, *LANE_FORMULAS]},
    traced_operations=["sign", "ecdh", "sign-many", "ecdh-many"],
)

AARCH64 = Target(
    kernels=[(FORMULA.format(name, "Umulh"), "umulh") for name in ("double", "add_distinct")],
    traced={"umulh": [FORMULA.format("double", "Umulh")], "portable": []},
    traced_operations=["sign", "ecdh", "encrypt", "initiate", "sign-many", "ecdh-many"],
)
