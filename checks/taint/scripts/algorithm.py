"""What the checks need to know of an algorithm. Each has a file in `algorithms/` that says it.

A function is named by a regular expression for its whole demangled name, as
`llvm-nm-22 --demangle target/taint-3/release/taint` prints it. One that matches nothing is a fault.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Target:
    """An algorithm on one architecture."""

    # Functions, each with an instruction that it must hold, with no call between its uses.
    # None for a protocol, which has no back ends of its own.
    kernels: Sequence[tuple[str, str]] | None
    # Back ends to trace, each with the functions that its traces must enter.
    traced: Mapping[str, Sequence[str]]
    # The operations to trace. By default, all of them.
    traced_operations: Sequence[str] = (".*",)
    # Kernels that may call through a register between the uses of their instruction.
    may_call: Sequence[str] = ()
    # x86-64 only: the back ends that valgrind must offer.
    under_valgrind: Sequence[str] = ()
    # x86-64 only: the functions that valgrind cannot run, whose disassembly is scanned instead.
    scanned: Sequence[str] = ()


def targets(architecture: str, algorithms: Sequence[str]) -> dict[str, Target]:
    return {
        name: getattr(import_module(f"algorithms.{name}"), architecture.upper())
        for name in algorithms
    }
