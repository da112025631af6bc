"""Plays its first legal move, as a Python bot or over JSON Lines."""
import json
import sys
from typing import Any, Dict


def move(turn: Dict[str, Any]) -> Any:
    return turn["legal"][0]


if __name__ == "__main__":
    for line in sys.stdin:
        turn = json.loads(line)
        sys.stdout.write(json.dumps({"id": turn["id"], "move": move(turn)}) + "\n")
        sys.stdout.flush()
