# yaml-language-server: $schema=schema.json
# The loser of 20 games goes out. The list's order is the seeding, so the first has the bye.
name: knockout
format: knockout
games: 20
engines:
  - {name: search 3, builtin: search, limit: {depth: 3}}
  - {name: search 2, builtin: search, limit: {depth: 2}}
  - {name: search 1, builtin: search, limit: {depth: 1}}
  - builtin: positional
  - {builtin: mcts, limit: {nodes: 100}}
  - builtin: greedy
  - builtin: random
