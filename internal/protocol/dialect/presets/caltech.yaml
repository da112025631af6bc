# Caltech CS 2: ./bot Black, which reads its opponent's moves and is never sent the board.
args: ["{side}"]
sides: {black: Black, white: White}
ready: "{any}" # most print "Init done"
ask: "{last} {clock}"
answer: "{square}"
square: "{x} {y}"
pass: "-1 -1" # also stands for no move yet
ask_to_pass: true
limit: {clock: 5m} # as in the course's tournament
