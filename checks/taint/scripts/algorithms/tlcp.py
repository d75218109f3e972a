"""TLCP's CBC records and premaster secret. `algorithm.py` explains the fields."""

from algorithm import Target

# A protocol has no kernels: it runs on those that SM3 and SM4 detect.
X86_64 = AARCH64 = Target(
    kernels=None,
    under_valgrind=["detected"],
    traced={"detected": ["sm_tlcp::internal::open_cbc"]},
    traced_operations=["cbc-.*"],
)
