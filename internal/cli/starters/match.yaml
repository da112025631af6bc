# Tests the working tree against the main branch, until it can tell whether your change is stronger.
# Check this file with "outflank validate", and play it with "outflank run".

format: match
sprt: {bounds: [0, 5]}      # in normalized Elo; wider bounds decide sooner
# limit: {move_time: 50ms}  # or depth, nodes or clock
# note: what the change is for

# Each worker builds each engine once, in a copy of its files. Your checkout is never touched.
# The build and the command are guesses. "outflank engine check ./your-engine" finds which protocol it speaks.
