"""Runs every case under valgrind, which reports each branch and address that a secret decides.

Usage: memcheck.py EXECUTABLE ALGORITHM...
"""

import re
import subprocess
import sys
from pathlib import Path

from algorithm import targets
from disassembly import conclude

SUPPRESSIONS = Path(__file__).parents[1] / "valgrind.supp"


def memcheck(executable: str, *cases: str) -> subprocess.CompletedProcess[str]:
    options = ["--error-exitcode=1", "--show-error-list=yes", f"--suppressions={SUPPRESSIONS}"]
    command = ["valgrind", *options, executable, "mark", *cases]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True)


def main(executable: str, *algorithms: str) -> None:
    listed = subprocess.check_output(["valgrind", "--quiet", executable, "list"], text=True)
    cases = [case for case in listed.split() if not case.startswith("control/")]
    offered = sorted({case.rpartition("/")[0] for case in cases})
    expected = sorted(
        f"{algorithm}/{name}"
        for algorithm, target in targets("x86_64", algorithms).items()
        for name in target.under_valgrind
    )
    faults = [] if offered == expected else [f"valgrind offers {offered}, not {expected}"]

    result = memcheck(executable, *cases)
    if result.returncode:
        faults.append(result.stderr)
    used = re.findall(r"used_suppression: +\d+ (\S+)", result.stderr)
    for entry in re.findall(r"^\{\s+(\S+)", SUPPRESSIONS.read_text(), re.MULTILINE):
        algorithm, _, name = entry.partition("/")
        if not name or (algorithm in algorithms and entry not in used):
            faults.append(f"{entry} of {SUPPRESSIONS.name} is unused, or names no algorithm")

    for control in ("branch", "vector", "table"):
        result = memcheck(executable, f"control/leaky/{control}")
        if not result.returncode or f"taint::controls::{control}" not in result.stderr:
            faults.append(f"the control {control} was not caught")
    conclude(faults, f"valgrind finds no leak in {len(cases)} cases on {', '.join(offered)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
