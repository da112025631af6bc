"""A CodinGame bot that keeps away from the centre."""

import sys


def distance(move: str) -> float:
    return abs(ord(move[0]) - ord("a") - 3.5) + abs(int(move[1]) - 4.5)


input()  # its colour
input()  # the size of the board
while sys.stdin.readline():
    for _ in range(7):
        input()  # the rest of the board
    print(max((input() for _ in range(int(input()))), key=distance))
