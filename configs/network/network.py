"""A small network that plays many games at once. Load your own weights in place of train()."""
from typing import Any, Dict, List

import torch
from torch import Tensor, nn

Turn = Dict[str, Any]

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
INDEX = {square: index for index, square in enumerate(SQUARES)}


def planes(turns: List[Turn]) -> Tensor:
    """Returns each turn's board as two planes: the mover's discs, and the opponent's."""
    text = "".join(turn["position"] for turn in turns)  # 64 cells, a space and the side to move
    letters = torch.tensor(list(text.encode())).view(len(turns), 66)
    cells, side = letters[:, :64], letters[:, 65:]
    own = cells == side
    return torch.stack([own, ~own & (cells != ord("-"))], dim=1).view(-1, 2, 8, 8).float()


def train(network: nn.Module) -> None:
    """Teaches rules of thumb on random boards: take corners, keep away from empty corners, and
    play where few squares are empty."""
    corners = torch.zeros(1, 1, 8, 8)
    corners[..., ::7, ::7] = 1
    optimiser = torch.optim.Adam(network.parameters(), lr=0.01)
    for _ in range(300):
        cells = torch.randint(3, (16, 1, 8, 8))
        empty = (cells == 0).float()
        near_corner = nn.functional.max_pool2d(corners * empty, 3, 1, 1)
        worth = 6 * corners * empty - 3 * near_corner - 2 * nn.functional.avg_pool2d(empty, 3, 1, 1)
        boards = torch.cat([cells == 1, cells == 2], dim=1).float()
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.mse_loss(network(boards), worth))
        optimiser.step()


# This runs once for each process, and on no clock. The seed gives every worker the same weights.
torch.manual_seed(1)
torch.set_num_threads(1)
NETWORK = nn.Sequential(
    nn.Conv2d(2, 16, 3, padding=1), nn.ReLU(),
    nn.Conv2d(16, 16, 3, padding=1), nn.ReLU(),
    nn.Conv2d(16, 1, 3, padding=1),
)
train(NETWORK)


def best_move(turn: Turn, scores: List[float]) -> str:
    legal: List[str] = turn["legal"]
    return max(legal, key=lambda square: scores[INDEX[square]])


def move_many(turns: List[Turn]) -> List[str]:
    with torch.no_grad():
        scores = NETWORK(planes(turns)).view(len(turns), 64).tolist()
    return list(map(best_move, turns, scores))
