"""Checks that each kernel has the instruction that it is named for, and no call in its rounds.

Usage: kernels.py EXECUTABLE ALGORITHM...

This catches a back end that only delegates, and intrinsics that were not inlined.
"""

import re
import sys
from collections.abc import Sequence

from algorithm import targets
from disassembly import Function, architecture, conclude, disassemble, missing, named


def reachable(edges: list[list[int]], starts: list[int]) -> set[int]:
    found, pending = set(starts), list(starts)
    while pending:
        new = set(edges[pending.pop()]) - found
        found |= new
        pending += new
    return found


def fault_in(function: Function, pattern: str, may_call: bool) -> str | None:
    """A call is in the rounds if the instruction can run both before it and after it."""
    uses = [i for i, instruction in enumerate(function.code) if re.match(pattern, instruction.text)]
    if not uses:
        return f"{function.name} has no `{pattern}`"
    for i in sorted(reachable(function.successors, uses)):
        if may_call and re.fullmatch(r"call r\w+", function.code[i].text):
            continue
        if function.code[i].is_call and reachable(function.successors, [i]).intersection(uses):
            return f"a call in the rounds of {function.where(function.code[i])}"
    return None


def fault(functions: list[Function], name: str, pattern: str, may_call: Sequence[str] = ()) -> str:
    faults = [
        fault_in(function, pattern, any(re.fullmatch(one, function.name) for one in may_call))
        for function in named(functions, name)
    ]
    return "\n".join(filter(None, missing(functions, [name]) + faults))


def main(executable: str, *algorithms: str) -> None:
    arch, functions = architecture(executable), disassemble(executable)
    faults, names = [], set()
    for algorithm, target in targets(arch, algorithms).items():
        if target.kernels is None:
            continue
        faults += [fault(functions, *kernel, target.may_call) for kernel in target.kernels]
        faults += missing(functions, target.may_call)
        names |= {name for name, _ in target.kernels}
        if not target.kernels:
            faults.append(f"{algorithm} names no kernel for {arch}")
    for name, pattern, expected in [
        ("taint::controls::absent", "mov", "is missing"),
        ("taint::controls::table", "v?aese", "has no"),
        ("taint::controls::calls", "mov|ldr", "a call in the rounds"),
    ]:
        if expected not in fault(functions, name, pattern):
            faults.append(f"the control {name} was not caught")
    conclude(filter(None, faults), f"{arch}: {len(names)} kernels have their instructions, inlined")


if __name__ == "__main__":
    main(*sys.argv[1:])
