# yaml-language-server: $schema=schema.json
# A clock with an increment, scaled to each worker's speed. Run it with --pin on Linux.
name: timed
format: match
games: 20
limit: {clock: 200ms+2ms}
scale_time: true
adjudicate: {empties: 12}
engines:
  - builtin: search
  - builtin: mcts
