# Toronto CSC384: as columbia, but the bot reads its search's settings with its colour.
ready: "{any}"
begin: "{side},{depth},0,0,0" # each 0 can be 1: plain minimax, caching, move ordering
ask: |
  SCORE {black_discs} {white_discs}
  (({board}))
answer: "{x} {y}"
end: "FINAL {black_discs} {white_discs}"
discs: {black: 1, white: 2, empty: 0}
between: {cells: ", ", rows: "), ("} # a Python tuple of rows
limit: {depth: 4, move_time: 10s} # the bot is not told the time
