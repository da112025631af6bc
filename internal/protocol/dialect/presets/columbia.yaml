# Columbia's AI course: python3 bot.py, which prints its name and reads its colour.
ready: "{any}"
begin: "{side}"
ask: |
  SCORE {black_discs} {white_discs}
  (({board}))
answer: "{x} {y}"
end: "FINAL {black_discs} {white_discs}"
discs: {black: 1, white: 2, empty: 0}
between: {cells: ", ", rows: "), ("} # a Python tuple of rows
limit: {move_time: 10s} # the bot is not told
