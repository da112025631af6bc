# Your bot against two built-in players. After each change to it, "outflank run"
# plays its games again, and "outflank engine check --config" says what is wrong with it.

games: 20                 # in each pairing; more games give a narrower interval

engines:
  - name: my bot
    protocol: jsonl
    command: COMMAND
    files: [FILE]         # what it needs; these travel to workers
    # limit: {move_time: 100ms}   # each turn then has it as time_ms
  - builtin: greedy
  - builtin: positional
