"""Looks for leaks in the disassembly, which needs no particular CPU.

Usage: scan.py EXECUTABLE ALGORITHM...

No function may divide, but those listed below. In the x86-64 kernels that valgrind cannot run, no
branch, address or mask of a memory access may derive from a secret. Here a secret is whatever is
in a vector register, or is loaded from memory in fewer than 64 bits; pointers and lengths have 64.
Secrets are followed through registers, flags and fixed stack slots, within one function.
"""

import re
import sys
from collections.abc import Iterator

from algorithm import targets
from disassembly import Function, Instruction, architecture, conclude, disassemble, missing, named

# Start-up code, and the printing of backtraces.
RUNTIME = r"^<?std::(rt|sys|backtrace_rs)::|addr2line|gimli|rustc_demangle|miniz_oxide"
# When it is not inlined, this divides a slice's length by the length of its chunks.
# Most builds inline it, so this pattern alone may match nothing.
CHUNK_COUNT = r"^<core::slice::iter::Chunks\w*<\w+> as [\w:]+>::size$"
# The AArch64 build links these even if nothing calls them, so there the calls are what counts.
BUILTINS = r"^compiler_builtins::|^__[a-z]+[234]$"
DIVISION = re.compile(r"[iusfv]?div([sp][sdh])? .*|bl? .*<__u?(div|mod)\w+>")

REGISTER = re.compile(
    r"\b(?:([xyz])mm\d+|(k[0-7])|(r\d+)[dwb]?|[re]?([abcd])[xlh]|[re]?(si|di|bp)l?)\b"
)
SLOT = re.compile(r"\[rsp(?: ([+-]) (0x\w+))?\]")
SIZES = {"byte": 1, "word": 2, "dword": 4, "qword": 8, "xmmword": 16, "ymmword": 32, "zmmword": 64}
VECTOR, FLAGS = "vector", "flags"
CALLER_SAVED = {"a", "c", "d", "si", "di", "r8", "r9", "r10", "r11", FLAGS}

COMPARES = re.compile(r"cmp|test|bt|v?ptest|vtestp.|k(or)?test.|v?u?comis.")
OVERWRITES = re.compile(
    r"v.*|k.*|mov.*|pmov.*|pextr.|lea|pop|set.*|rorx|s[ah][lr]x|andn|bzhi|bextr"
)
READS_FLAGS = re.compile(r"j(?!mp).*|cmov.*|set.*|adc|sbb|ad[co]x|rc[lr]")
KEEPS_FLAGS = re.compile(r"[vkpj].*|c?mov.*|lea|set.*|not|bswap|rorx|s[ah][lr]x|mulx|nop|xchg")
KEEPS_SOME_FLAGS = re.compile(r"ro[lr]|ad[co]x|bt.?")

Places = frozenset[str]


def registers(text: str) -> set[str]:
    found = REGISTER.findall(text)
    return {VECTOR if vector else "".join(names) for vector, *names in found}


def places(operand: str) -> set[str]:
    """What an operand reads or writes: registers, or bytes of the stack."""
    if "[" not in operand:
        return registers(operand)
    size = SIZES.get(operand.split()[0], 8)
    if slot := SLOT.search(operand):
        start = int(slot[1] + slot[2], 16) if slot[1] else 0
        return {f"stack{offset}" for offset in range(start, start + size)}
    return set() if size == 8 or "rip" in operand else {VECTOR}


def step(instruction: Instruction, secret: Places) -> Places:
    """The places that hold secrets after the instruction."""
    mnemonic, (first, *others) = instruction.mnemonic, instruction.operands
    if instruction.is_call:
        return secret - CALLER_SAVED
    if mnemonic.startswith("j") or mnemonic in {"nop", "push", "ret"}:
        return secret
    written = places(first.partition(" {")[0])
    read = {place for operand in others for place in places(operand)}
    if mnemonic == "lea":
        read = registers(others[0])
    overwrites = OVERWRITES.fullmatch(mnemonic) or (mnemonic == "imul" and len(others) == 2)
    if not overwrites or COMPARES.fullmatch(mnemonic):
        read |= written
    if mnemonic in {"xor", "sub"} and others == [first]:
        read = set()
    if READS_FLAGS.fullmatch(mnemonic):
        read.add(FLAGS)
    if mnemonic in {"mul", "mulx"} or (mnemonic == "imul" and not others):
        read |= {"d"} if mnemonic == "mulx" else {"a"}
        written |= places(others[0]) if others else {"a", "d"}
    elif mnemonic == "xchg":
        written |= places(others[0])
    if COMPARES.fullmatch(mnemonic):
        written = {FLAGS}
    elif not KEEPS_FLAGS.fullmatch(mnemonic):
        written.add(FLAGS)
    if read & secret:
        return secret | written
    if KEEPS_SOME_FLAGS.fullmatch(mnemonic):
        written.discard(FLAGS)
    return secret - (written - {VECTOR})


def exposed(instruction: Instruction) -> set[str]:
    """The places whose contents show in the timing of the instruction."""
    text = instruction.text
    if instruction.mnemonic in {"lea", "nop"}:
        return set()
    if instruction.mnemonic.startswith("j") and instruction.mnemonic != "jmp":
        return {FLAGS}
    if instruction.mnemonic in {"jmp", "call"}:
        return registers(text.partition("<")[0])
    if "maskmov" in instruction.mnemonic:
        return {VECTOR}
    return registers(" ".join(re.findall(r"\[.*?\]|\{k\d\}", text))) if "[" in text else set()


def leaks(function: Function) -> Iterator[str]:
    before: dict[int, Places] = {0: frozenset({VECTOR})}
    pending = {0}
    while pending:
        pending.remove(i := min(pending))
        after = step(function.code[i], before[i])
        for successor in function.successors[i]:
            known = before.get(successor, frozenset())
            if not after <= known:
                before[successor] = after | known if known else after
                pending.add(successor)
    for i, secret in sorted(before.items()):
        if exposed(function.code[i]) & secret:
            yield f"a secret decides {function.where(function.code[i])}"


def divisions(function: Function) -> Iterator[str]:
    for instruction in function.code:
        if DIVISION.fullmatch(instruction.text):
            yield f"a division in {function.where(instruction)}"


def main(executable: str, *algorithms: str) -> None:
    arch, functions = architecture(executable), disassemble(executable)
    exempt = [
        RUNTIME,
        CHUNK_COUNT,
        "^taint::controls::",
        *([BUILTINS] if arch == "aarch64" else []),
    ]
    ours = [function for function in functions if not re.search("|".join(exempt), function.name)]
    faults = [fault for function in ours for fault in divisions(function)]
    faults += missing(functions, (f".*({name}).*" for name in exempt if name != CHUNK_COUNT))
    controls = [("division", divisions)]
    summary = f"{arch}: no division in {len(ours)} functions"
    if arch == "x86_64":
        controls += [("branch", leaks), ("vector", leaks), ("table", leaks)]
        scanned = [name for target in targets(arch, algorithms).values() for name in target.scanned]
        faults += missing(functions, scanned)
        kernels = named(functions, "|".join(scanned))
        faults += [fault for function in kernels for fault in leaks(function)]
        summary += f", and no leak in {len(kernels)} kernels"
    for name, check in controls:
        if not any(any(check(f)) for f in named(functions, f"taint::controls::{name}")):
            faults.append(f"the control {name} was not caught")
    conclude(faults, summary)


if __name__ == "__main__":
    main(*sys.argv[1:])
