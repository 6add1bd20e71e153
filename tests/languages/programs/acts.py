import sys


def depth(n):
    return depth(n - 1) + 1 if n else 0


act, n = open("/dev/stdin").read().split()
n = int(n)
while act == "spin":
    pass
if act == "crash":
    raise ValueError("as asked")
if act == "hog":
    held = [b"x" * ((1 << 20) + i) for i in range(n)]
if act == "array":
    held = b"x" * (n << 20)
if act == "deep":
    sys.setrecursionlimit(10**6)
    n = depth(n)
if act == "garbage":
    ring = [None] * 10000
    for i in range(n * 1000):
        ring[i % 10000] = [i] * 125
print(n)
