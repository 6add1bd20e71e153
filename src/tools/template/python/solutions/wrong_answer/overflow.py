"""Adds in 32 bits. `judge verify` demands that some test catches it."""


def main() -> None:
    input()
    total = sum(map(int, input().split()))
    print((total + 2**31) % 2**32 - 2**31)


if __name__ == "__main__":
    main()
