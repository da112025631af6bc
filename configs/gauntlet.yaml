# yaml-language-server: $schema=schema.json
# The first engine against each of the others.
name: gauntlet
format: gauntlet
games: 200
engines:
  - {name: search 2, builtin: search, limit: {depth: 2}}
  - {name: search 3, builtin: search, limit: {depth: 3}}
  - {builtin: mcts, limit: {nodes: 100}}
  - builtin: positional
  - builtin: greedy
