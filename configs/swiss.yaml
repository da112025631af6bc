# yaml-language-server: $schema=schema.json
# Engines with like scores meet, for 20 games a round. The list's order seeds the first round.
name: swiss
format: swiss
rounds: 4
games: 20
engines:
  - {name: search 3, builtin: search, limit: {depth: 3}}
  - {name: search 2, builtin: search, limit: {depth: 2}}
  - {name: search 1, builtin: search, limit: {depth: 1}}
  - builtin: positional
  - {builtin: mcts, limit: {nodes: 100}}
  - builtin: greedy
  - builtin: random
