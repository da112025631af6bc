# An Outflank tournament. Only "engines" is required.
# Check this file with "outflank validate", and play it with "outflank run".

# name: spring-league     # games are stored under it; the default is this file's name
format: round-robin       # or gauntlet, match, swiss, knockout, ladder, adaptive or tune
rules: othello            # or reversi, which starts from an empty board
games: 100                # in each pairing; even, as each opening is played with both colours
seed: 1                   # another seed gives other games

# openings: balanced      # or {file: xot.txt} with one opening a line, {random: 8} or none
# sprt: {bounds: [0, 5]}  # stops a match as soon as it can tell whether the first engine is stronger
# limit: {depth: 4}       # also nodes: 10000, move_time: 50ms and clock: 10s+100ms
# timeouts: {start: 30s, move: 60s}   # an engine that takes longer over a move forfeits

engines:
  - name: greedy
    builtin: greedy       # random, greedy, positional, mcts or search
  - name: positional
    builtin: positional
  - name: search 2
    builtin: search
    limit: {depth: 2}     # replaces the tournament's limit

  # Your own program; try it first with "outflank engine check". A path is relative to this file.
  # - name: my engine
  #   protocol: gtp       # "outflank engine check ./my-engine" finds which it speaks
  #   command: [./my-engine, --level, "2"]
