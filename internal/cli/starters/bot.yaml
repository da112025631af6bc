# Your bot against two built-in players. After each change to it, "outflank run"
# plays its games again, and "outflank engine check --config" says what is wrong with it.

games: 20                 # in each pairing; more games give a narrower interval

engines:
  - name: my bot
    protocol: codingame
    command: COMMAND
    files: [FILE]         # what it needs; these travel to workers
    # limit: {move_time: 150ms}   # CodinGame's own limit
  - builtin: greedy
  - builtin: positional
