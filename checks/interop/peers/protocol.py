"""The line protocol of ../README.md, for the peers that are written in Python."""

import sys
from collections.abc import Callable, Mapping

Operation = Callable[..., list[bytes]]


class RefusedError(Exception):
    """The library did not accept its input."""


def serve(operations: Mapping[str, Operation]) -> None:
    """Answers requests until standard input ends."""
    for line in sys.stdin:
        operation, call, *words = line.split()
        arguments = [bytes.fromhex(word.strip("-")) for word in words]
        try:
            reply = ["ok", *(result.hex() for result in operations[operation](call, *arguments))]
        except RefusedError as error:
            reply = ["error", *str(error).split()]
        print(*reply, flush=True)
