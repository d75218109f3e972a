"""SM2's back ends and kernels. `algorithm.py` explains the fields."""

from algorithm import Target

FORMULA = r"<.*::Jacobian>::{}::<.*::{}>"
IFMA = "shangmi_sm2::backend::x86_64::ifma"

# The operations that are not traced go on to use public results, which vary with the secrets.
X86_64 = Target(
    kernels=[
        (FORMULA.format("double", "Mulx"), "adox"),
        (FORMULA.format("add_distinct", "Mulx"), "adox"),
        (r"shangmi_sm2::.*::mulx::scan::<\d+>", r"vp\w+ ymm"),
        (rf"{IFMA}::scan::<\d+>", "vpternlog. zmm"),
        (f"{IFMA}::sum", "vpmadd52huq zmm"),
    ],
    # It makes a call for each term of its sum, which is a whole table scan.
    may_call=[f"{IFMA}::sum"],
    under_valgrind=["mulx-adx", "portable", "detected"],
    scanned=[rf"{IFMA}::\w+(::<\d+>)?"],
    traced={"avx512-ifma": [rf"{IFMA}::\w+(::<\d+>)?"]},
    traced_operations=["sign", "ecdh"],
)

AARCH64 = Target(
    kernels=[(FORMULA.format(name, "Umulh"), "umulh") for name in ("double", "add_distinct")],
    traced={"umulh": [FORMULA.format("double", "Umulh")], "portable": []},
    traced_operations=["sign", "ecdh", "encrypt", "initiate"],
)
