# yaml-language-server: $schema=schema.json
# The list is the ladder, from the top. An engine that beats the one above it takes its rung.
name: ladder
format: ladder
games: 20
engines:
  - builtin: random
  - builtin: greedy
  - builtin: positional
  - {name: search 2, builtin: search, limit: {depth: 2}}
  - {name: search 3, builtin: search, limit: {depth: 3}}
