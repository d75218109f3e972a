"""Checks that different secrets give the same instructions and the same addresses.

Usage: traces.py EXECUTABLE QEMU_PLUGIN ALGORITHM...

An x86-64 executable steps through itself on this CPU. An AArch64 one runs under QEMU.
"""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from algorithm import targets
from disassembly import Function, architecture, conclude, disassemble, missing, named

PATTERNS = 3
CONTROLS = [f"control/leaky/{name}" for name in ("branch", "vector", "table")]

# In the order of a record of single_step.rs.
REGISTERS = "r8 r9 r10 r11 r12 r13 r14 r15 di si bp bx dx ax cx sp".split()
REGISTER = re.compile(r"\b(?:(r\d+)d?|[re]([a-z]{2}))\b")
SP = 1 + REGISTERS.index("sp")
ARGUMENTS = [1 + REGISTERS.index(name) for name in ("di", "si", "dx")]

Event = tuple[int, ...]


@cache
def functions(executable: str) -> list[Function]:
    return disassemble(executable)


@cache
def address_words(executable: str) -> dict[int, list[int]]:
    """For each x86-64 instruction, the words of its record that must not depend on secrets."""
    words = {}
    for function in functions(executable):
        for instruction in function.code:
            text = "".join(re.findall(r"\[.*?\]", instruction.text))
            if instruction.mnemonic in {"lea", "nop"}:
                text = ""
            names = [numbered or lettered for numbered, lettered in REGISTER.findall(text)]
            used = [1 + REGISTERS.index(name) for name in names if name in REGISTERS]
            words[instruction.address] = [0, SP, *used]
    return words


def x86_64_events(executable: str, records: Iterator[Event]) -> Iterator[Event]:
    words, was_inside = address_words(executable), True
    for record in records:
        inside = words.get(record[0])
        # Outside lie memcpy and memset, whose addresses follow from their arguments.
        chosen = inside or ([0, *ARGUMENTS] if was_inside else [0])
        was_inside = bool(inside)
        yield tuple(record[i] for i in chosen)


def read_records(command: list[str], layout: struct.Struct) -> Iterator[Event]:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        while chunk := process.stdout.read(4096 * layout.size):
            yield from layout.iter_unpack(chunk)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def compare(command: list[str], case: str) -> tuple[str | None, set[int]]:
    """Returns where the traces of a case part, if they do, and the offsets that they visit."""
    executable = command[-1]
    is_native = architecture(executable) == "x86_64"
    events = read_records([*command, "trace", case], struct.Struct("17Q" if is_native else "2Q"))
    traces: list[list[Event]] = [[]]
    for event in x86_64_events(executable, events) if is_native else events:
        traces[-1].append(event)
        if event[0] == 0:
            traces.append([])
    first, *others, rest = traces
    if rest or len(others) != PATTERNS - 1 or len(first) < 10:
        raise ValueError(f"{case} did not give {PATTERNS} whole traces")
    visited = {event[0] for event in first}
    for other in others:
        if other != first:
            step = next(i for i, (a, b) in enumerate(zip(first, other)) if a != b)
            # If the next instructions differ, the one before chose between them.
            offset = first[step - (first[step][0] != other[step][0])][0]
            return locate(executable, offset), visited
    return None, visited


def locate(executable: str, offset: int) -> str:
    for function in functions(executable):
        for instruction in function.code:
            if instruction.address == offset:
                return function.where(instruction)
    return "a shared library"


def main(executable: str, plugin: str, *algorithms: str) -> None:
    arch, command = architecture(executable), [executable]
    if arch == "aarch64":
        qemu = ["qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"]
        command = [*qemu, "-plugin", plugin, executable]
    listed = subprocess.check_output([*command, "list"], text=True).split()
    faults, cases, back_ends, absent = [], [], [], []
    to_enter: list[str] = []
    for algorithm, target in targets(arch, algorithms).items():
        for name, kernels in target.traced.items():
            faults += missing(functions(executable), kernels)
            back_end = f"{algorithm}/{name}"
            if not any(case.startswith(f"{back_end}/") for case in listed):
                absent.append(back_end)
                continue
            back_ends.append(back_end)
            to_enter += kernels
            for operation in target.traced_operations:
                found = [case for case in listed if re.fullmatch(f"{back_end}/{operation}", case)]
                faults += [] if found else [f"{back_end}/{operation} is missing"]
                cases += found

    # The workers inherit the disassembly.
    functions(executable)
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        results = list(pool.map(partial(compare, command), cases + CONTROLS))

    for case, (place, _) in zip(cases + CONTROLS, results):
        if case in CONTROLS and "taint::controls::" not in (place or ""):
            faults.append(f"{case} was not caught: {place}")
        elif case not in CONTROLS and place:
            faults.append(f"{case} depends on a secret in {place}")
    visited = {offset for _, offsets in results for offset in offsets}
    for function in named(functions(executable), "|".join(to_enter)):
        if function.code[0].address not in visited:
            faults.append(f"no trace enters {function.name}")
    if absent and arch == "aarch64":
        faults.append(f"QEMU does not offer {', '.join(absent)}")
    elif absent:
        print(f"NOT TRACED, because this CPU lacks them: {', '.join(absent)}")
    conclude(faults, f"{arch}: equal traces in {len(cases)} cases on {', '.join(back_ends)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
