"""A CodinGame bot that plays the last move that it is offered."""

from itertools import islice
from sys import stdin

colour, size = islice(stdin, 2)
while board := list(islice(stdin, int(size))):
    moves = list(islice(stdin, int(next(stdin))))
    print(moves[-1].strip())
