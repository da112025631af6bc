# yaml-language-server: $schema=schema.json
# The five built-in players, all against all.
name: quickstart
games: 100
engines:
  - builtin: random
  - builtin: greedy
  - builtin: positional
  - builtin: mcts
    limit: {nodes: 200}
  - builtin: search
    limit: {depth: 2}
