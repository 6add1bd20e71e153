"""The solution whose outputs become the answers."""


def main() -> None:
    input()
    print(sum(map(int, input().split())))


if __name__ == "__main__":
    main()
