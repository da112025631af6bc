# The bots that "outflank init" found. "outflank engine check --config" says what is wrong with any of them.

games: 20                 # in each pairing; more games give a narrower interval
# limit: {move_time: 1s}  # without one, each bot has its protocol's default, which may be slow

