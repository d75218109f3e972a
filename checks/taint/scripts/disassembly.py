"""Reads an executable's functions through llvm-objdump, for the other checks here."""

import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

# Older ones do not know x86-64's SM3 and SM4 instructions.
OBJDUMP = "llvm-objdump-22"

HEADING = re.compile(r"[0-9a-f]+ <(.*?)(?: \(\.llvm\.\d+\))?>:")
LINE = re.compile(r" *([0-9a-f]+):\s+(.*?)(?:\s+(?:#|//) .*)?")
JUMP = re.compile(r"j\w+|b|b\.\w+|br|[ct]bn?z")
NO_FALL_THROUGH = {"jmp", "b", "br", "ret", "ud2", "int3", "brk"}
PANIC = re.compile(r"core::(panicking::\w+|(option|result|slice::index)::\w+_fail(ed)?)")
RELOCATION = re.compile(r"([0-9a-f]+) R_X86_64_RELATIVE +\*ABS\*\+0x([0-9a-f]+)")
CALL = re.compile(r"\s(?:call|bl)\s.*0x([0-9a-f]+) <")


@dataclass(frozen=True)
class Instruction:
    address: int
    text: str
    # Whether this calls a function that never returns.
    panics: bool = False

    @cached_property
    def mnemonic(self) -> str:
        return self.text.split()[0]

    @cached_property
    def operands(self) -> list[str]:
        """In Intel's order, the destination first."""
        return self.text.removeprefix(self.mnemonic).strip().split(", ")

    @property
    def is_call(self) -> bool:
        return self.mnemonic in {"call", "bl", "blr"}


@dataclass(frozen=True)
class Function:
    name: str
    code: list[Instruction]

    @cached_property
    def successors(self) -> list[list[int]]:
        """For each index in `code`, those that can run next."""
        index = {instruction.address: i for i, instruction in enumerate(self.code)}
        edges: list[list[int]] = []
        for i, instruction in enumerate(self.code):
            ends = instruction.mnemonic in NO_FALL_THROUGH or i + 1 == len(self.code)
            edges.append([] if ends or instruction.panics else [i + 1])
            if not JUMP.fullmatch(instruction.mnemonic):
                continue
            if target := re.search(r"0x([0-9a-f]+) <", instruction.text):
                if (address := int(target[1], 16)) in index:
                    edges[i].append(index[address])
            elif "rip" not in instruction.text:
                # A jump table may lead to whatever follows a jump.
                ended = (j for j, last in enumerate(self.code[:-1]) if JUMP.match(last.mnemonic))
                edges[i] += [j + 1 for j in ended]
        return edges

    def where(self, instruction: Instruction) -> str:
        return f"{self.name} at {instruction.address:#x}: {instruction.text}"


def architecture(executable: str) -> str:
    with open(executable, "rb") as file:
        return {62: "x86_64", 183: "aarch64"}[file.read(19)[18]]


def panic_addresses(executable: str, listing: list[str]) -> set[int]:
    """Those of the functions that start a panic, and of the slots through which they are called."""
    headings = filter(None, map(HEADING.fullmatch, listing))
    starts = {int(one[0].split()[0], 16) for one in headings if PANIC.fullmatch(one[1])}
    table = subprocess.check_output([OBJDUMP, "--dynamic-reloc", executable], text=True)
    slots = RELOCATION.findall(table)
    return starts | {int(slot, 16) for slot, target in slots if int(target, 16) in starts}


def disassemble(executable: str) -> list[Function]:
    dialect = {"x86_64": "--x86-asm-syntax=intel", "aarch64": "--mattr=+all"}
    options = ["--disassemble", "--demangle", "--no-show-raw-insn"]
    command = [OBJDUMP, *options, dialect[architecture(executable)], executable]
    functions: list[Function] = []
    listing = subprocess.check_output(command, text=True).splitlines()
    panicking = panic_addresses(executable, listing)
    for line in listing:
        if heading := HEADING.fullmatch(line):
            functions.append(Function(heading[1], []))
        elif parts := LINE.fullmatch(line):
            text = " ".join(parts[2].split())
            call = CALL.search(line)
            panics = call is not None and int(call[1], 16) in panicking
            functions[-1].code.append(Instruction(int(parts[1], 16), text, panics))
    return functions


def named(functions: list[Function], pattern: str) -> list[Function]:
    return [function for function in functions if re.fullmatch(pattern, function.name)]


def missing(functions: list[Function], patterns: Iterable[str]) -> list[str]:
    """A fault for each pattern that matches nothing, and so would check nothing."""
    return [f"{pattern} is missing" for pattern in patterns if not named(functions, pattern)]


def conclude(faults: Iterable[str], success: str) -> None:
    """Exits with the faults, if there are any."""
    if report := "\n".join(faults):
        sys.exit(report)
    print(success)
