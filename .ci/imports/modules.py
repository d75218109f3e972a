"""Finds which files of a Rust crate use which, from its text, so under every `cfg` at once.

A file imports the file that defines an item, whatever re-exports lie between. To declare a module
or to re-export an item is no import. `#[cfg(test)]` modules are left out, and a method call alone
is not seen.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/
    | [bc]?r(\#*)".*?"\1 | [bc]?"(?:\\.|[^"\\])*" | b?'(?:\\.[^']*|[^'\\])'
    | \w+ | :: | \.\. | \S""",
    re.VERBOSE | re.DOTALL,
)
DEFINERS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}

Route = tuple[str, ...]


@dataclass(eq=False)
class Module:
    file: Path
    route: Route
    parent: "Module | None"
    children: dict[str, list["Module"]] = field(default_factory=dict)
    items: set[str] = field(default_factory=set)
    macros: set[str] = field(default_factory=set)
    # What each `use` binds, with globs under "*".
    aliases: dict[str, list[Route]] = field(default_factory=dict)
    mentions: set[Route] = field(default_factory=set)
    macro_calls: set[str] = field(default_factory=set)

    def walk(self) -> Iterator["Module"]:
        yield self
        for modules in self.children.values():
            for module in modules:
                yield from module.walk()


def tokens_of(file: Path) -> list[str]:
    tokens = (match[0] for match in TOKEN.finditer(file.read_text()))
    return [token for token in tokens if not token.startswith(("//", "/*"))]


def closing(tokens: list[str], start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for i in range(start, len(tokens)):
        depth += (tokens[i] in {"(", "[", "{"}) - (tokens[i] in {")", "]", "}"})
        if depth == 0:
            return i
    raise ValueError("a bracket is not closed")


def use_tree(tokens: list[str]) -> Iterator[tuple[str, Route]]:
    """Each name that a `use` binds, with its path."""
    prefixes: list[Route] = [()]
    route: Route = ()
    for token in [*tokens, ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + route)
            route = ()
        elif token in {",", "}"}:
            if route:
                whole = prefixes[-1] + (route[:-2] if "as" in route else route)
                whole = whole[:-1] if whole[-1] in {"self", "*"} else whole
                yield whole[-1] if route[-1] == "self" else route[-1], whole
            route = ()
            if token == "}":
                prefixes.pop()
        elif token not in {"::", "$"}:
            route += (token,)


def read(module: Module, tokens: list[str], folder: Path) -> Module:
    """Fills in `module`, whose children's files are in `folder`."""
    i = depth = 0
    # The attributes and visibility of the item at hand.
    preamble = ""
    while i < len(tokens):
        token, following = tokens[i], tokens[i + 1 : i + 3] + ["", ""]
        if token in {"#", "pub"} and following[0] in {"[", "("}:
            end = closing(tokens, i + 1)
            preamble, i = preamble + "".join(tokens[i : end + 1]), end + 1
            continue
        if token == "use" and following[0] != "<":
            end = tokens.index(";", i)
            for name, route in use_tree(tokens[i + 1 : end]):
                module.aliases.setdefault(name, []).append(route)
                if not re.search(r"(^|\])pub", preamble) and name != "*":
                    module.mentions.add(route)
            i = end
        elif token == "mod" and following[1] in {";", "{"}:
            end = i + 2 if following[1] == ";" else closing(tokens, i + 2)
            if not re.search(r"cfg\((all\()?test\b", preamble):
                body = tokens[i + 3 : end] if following[1] == "{" else None
                child = read_child(module, following[0], body, preamble, folder)
                module.children.setdefault(following[0], []).append(child)
            i = end
        elif token == "macro_rules":
            module.macros.add(following[1])
        elif token in DEFINERS:
            if depth == 0:
                module.items.add(following[0])
        elif token.isidentifier() and following[0] == "!" and following[1] != "=":
            module.macro_calls.add(token)
        elif token.isidentifier() and tokens[i - 1] not in {".", "::", *DEFINERS}:
            route = (token,)
            while tokens[i + 1 : i + 2] == ["::"] and tokens[i + 2].isidentifier():
                route, i = (*route, tokens[i + 2]), i + 2
            # A lone lower-case word is most likely a variable.
            if len(route) > 1 or not token.islower() or following[0] in {"(", "::"}:
                module.mentions.add(route)
        depth += (token == "{") - (token == "}")
        preamble, i = preamble + token if token == "pub" else "", i + 1
    return module


def read_child(
    parent: Module, name: str, body: list[str] | None, preamble: str, folder: Path
) -> Module:
    route = (*parent.route, name)
    if body is not None:
        return read(Module(parent.file, route, parent), body, folder / name)
    if path := re.search(r'path="(.*?)"', preamble):
        file = (parent.file.parent / path[1]).resolve()
        return read(Module(file, route, parent), tokens_of(file), file.parent)
    file = folder / f"{name}.rs"
    file = file if file.exists() else folder / name / "mod.rs"
    return read(Module(file, route, parent), tokens_of(file), folder / name)


def resolve(
    module: Module, route: Route, seen: frozenset[tuple[Module, str]] = frozenset()
) -> Iterator[tuple[Module, bool]]:
    """Where a path leads: to a module itself (False), or to an item that it defines (True).

    An item that a macro defines is in no list, so a name that a module does not import is its own.
    """
    if not route:
        yield module, False
        return
    name, rest = route[0], route[1:]
    if name == "self" or (name == "crate" and not module.parent):
        yield from resolve(module, rest, seen)
    elif name in {"crate", "super"}:
        if module.parent:
            yield from resolve(module.parent, route if name == "crate" else rest, seen)
    elif name in module.children and (rest or name not in module.aliases):
        for child in module.children[name]:
            yield from resolve(child, rest, seen)
    elif name in module.items:
        yield module, True
    elif (module, name) not in seen:
        seen |= {(module, name)}
        globs = [(*glob, name) for glob in module.aliases.get("*", [])]
        routes = module.aliases.get(name) or globs
        known = {"crate", "super", "self", *module.children, *module.aliases}
        found = [end for to in routes if to[0] in known for end in resolve(module, to + rest, seen)]
        if name in module.aliases:
            yield from found
        elif found := [(owner, item) for owner, item in found if not item or name in owner.items]:
            yield from found
        else:
            yield module, True


def imports(root_file: Path) -> dict[tuple[Module, Module], str]:
    """Each pair of importer and imported in different files, with a name that joins them."""
    modules = list(read(Module(root_file, (), None), tokens_of(root_file), root_file.parent).walk())
    edges = {}
    for module in modules:
        for route in sorted(module.mentions):
            for owner, is_item in resolve(module, route):
                if is_item:
                    edges[module, owner] = "::".join(route)
        for name in sorted(module.macro_calls - module.macros):
            # Of several macros with one name, the nearest.
            owners = [owner for owner in modules if name in owner.macros]
            if owners:
                edges[module, max(owners, key=lambda it: kinship(module, it))] = f"{name}!"
    return {pair: name for pair, name in edges.items() if pair[0].file != pair[1].file}


def kinship(one: Module, other: Module) -> int:
    return sum(one.route[:i] == other.route[:i] for i in range(1, len(one.route) + 1))
