"""Holds the workspace to the order in layers.toml, and refuses files that import in a circle."""

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatch
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from os.path import relpath
from pathlib import Path

from modules import Module, imports

Layers = list[list[str]]
Imports = dict[tuple[Module, Module], str]


def rank(name: str, layers: Layers) -> int:
    """The index of the layer that holds `name`, or one past the last."""
    holds = (any(fnmatch(name, pattern) for pattern in layer) for layer in layers)
    return [*holds, True].index(True)


def upward_crates(dependencies: dict[str, list[str]], layers: Layers) -> Iterator[str]:
    for crate, others in dependencies.items():
        if rank(crate, layers) == len(layers):
            yield f"{crate} is in no layer of layers.toml"
        for other in others:
            if rank(other, layers) > rank(crate, layers):
                yield f"upward: {crate} depends on {other}"


def upward_modules(edges: Imports, layers: Layers) -> Iterator[str]:
    names = {module.route[0] for pair in edges for module in pair if module.route}
    for name in sorted({name for layer in layers for name in layer} - names):
        yield f"layers.toml names a module `{name}`, which is missing or unused"

    def height(module: Module) -> int:
        if module.route:
            return rank(module.route[0], layers)
        # What the crate's root defines is as high as the highest thing that the root imports.
        return max((height(to) for by, to in edges if by is module), default=0)

    for (by, to), name in edges.items():
        if height(to) > height(by):
            yield f"upward: {relpath(by.file)} imports {name} from {relpath(to.file)}"


def circles(edges: Imports) -> Iterator[str]:
    """Reports a circle, takes one of its imports away, and looks again."""
    graph: dict[Path, dict[Path, str]] = {}
    for (by, to), name in edges.items():
        graph.setdefault(by.file, {})[to.file] = name
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            steps = list(pairwise(reversed(error.args[1])))
        lines = (
            f"\n  {relpath(by)} imports {graph[by][to]} from {relpath(to)}" for by, to in steps
        )
        yield "circle:" + "".join(lines)
        # The likeliest culprit is an import from a folder's own `mod.rs`.
        by, to = min(steps, key=lambda step: (step[1].stem not in {"mod", "lib", "main"}, step))
        del graph[by][to]


def main() -> None:
    order = tomllib.loads(Path(__file__).with_name("layers.toml").read_text())
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    workspace = json.loads(subprocess.check_output(command))
    root = workspace["workspace_root"]
    faults: list[str] = []
    dependencies, count = {}, 0
    for package in workspace["packages"]:
        crate = relpath(Path(package["manifest_path"]).parent, root)
        dependencies[crate] = [
            relpath(dependency["path"], root)
            for dependency in package["dependencies"]
            if "path" in dependency and dependency["kind"] != "dev"
        ]
        for target in package["targets"]:
            file = Path(target["src_path"])
            edges = imports(file)
            count += len(edges)
            faults += circles(edges)
            if "lib" in target["kind"]:
                default = [["backend"]] if any(file.parent.glob("backend*")) else []
                faults += upward_modules(edges, order["modules"].get(crate, default))
    faults += upward_crates(dependencies, order["crates"])
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(dependencies)} crates, and {count} imports between files: none upward, no circle")


if __name__ == "__main__":
    main()
