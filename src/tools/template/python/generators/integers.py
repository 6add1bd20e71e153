"""`integers COUNT LARGEST SEED`: COUNT integers from -LARGEST to LARGEST."""

import sys

WORD = 2**64


class Random:
    """SplitMix64. Unlike `random.randint`, it draws the same in every version of Python."""

    def __init__(self, seed: str) -> None:
        # FNV-1a.
        self.state = 0xCBF29CE484222325
        for byte in seed.encode():
            self.state = (self.state ^ byte) * 0x100000001B3 % WORD

    def between(self, low: int, high: int) -> int:
        """From `low` to `high` inclusive, which are less than 2**64 apart."""
        if low > high:
            raise ValueError("cannot draw from an empty range")
        # Drawing again, unlike taking a remainder, favours no value.
        while True:
            offset = self.next_bits() % (1 << (high - low).bit_length())
            if low + offset <= high:
                return low + offset

    def next_bits(self) -> int:
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % WORD
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 % WORD
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB % WORD
        return bits ^ (bits >> 31)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit("usage: integers COUNT LARGEST SEED")
    count, largest = int(sys.argv[1]), int(sys.argv[2])
    # The zero after each argument tells `1 23` from `12 3`.
    random = Random("".join(word + "\0" for word in sys.argv[1:]))
    print(count)
    print(*(random.between(-largest, largest) for _ in range(count)))


if __name__ == "__main__":
    main()
