# NTHU's I2P mini project: ./bot STATE ACTION, for each move, with two files.
process: each-move
args: ["{ask_file}", "{answer_file}"]
ask: |
  {side}
  {board}
  {legal_count}
  {legal}
answer: "{square}"
anytime: true # the last move in the file counts, also when the bot has to be stopped
square: "{y} {x}"
discs: {black: 1, white: 2, empty: 0}
between: {cells: " ", rows: "\n", moves: "\n"}
limit: {move_time: 10s}
