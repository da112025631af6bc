# yaml-language-server: $schema=schema.json
# The older rules: the game starts on an empty board, and White moves first.
name: reversi
rules: reversi
games: 100
limit: {nodes: 500}
engines:
  - builtin: positional
  - builtin: mcts
  - builtin: search
