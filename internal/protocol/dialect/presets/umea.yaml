# Umeå's AI course: ./othello.sh POSITION SECONDS, for each move.
process: each-move
args: ["{side}{board}", "{move_time_s}"]
answer: "({row},{column})"
discs: {black: X, white: O, empty: E}
sides: {black: B, white: W}
view: mirrored-swapped # its White moves first, from d4 and e5
startup: 2s # most are Java, and think for all of their time once the JVM is up
limit: {move_time: 1s} # many take only whole seconds
