"""Holds every input to the statement, byte for byte."""

import re
import sys


def integer(name: str, word: bytes, low: int, high: int) -> int:
    # `int` alone would take `+1`, `01`, `1_0` and stray spaces.
    if not re.fullmatch(rb"0|-?[1-9][0-9]{0,17}", word) or not low <= int(word) <= high:
        sys.exit(f"{name} must be an integer from {low} to {high}, found {word[:20]!r}")
    return int(word)


def main() -> None:
    lines = sys.stdin.buffer.read().split(b"\n")
    if len(lines) != 3 or lines[2]:
        sys.exit("expected two lines, each with its line end")
    count = integer("n", lines[0], 1, 100_000)
    words = lines[1].split(b" ")
    for word in words:
        integer("a number", word, -1_000_000_000, 1_000_000_000)
    if len(words) != count:
        sys.exit(f"expected {count} numbers, found {len(words)}")


if __name__ == "__main__":
    main()
