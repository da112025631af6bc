# Atomic Object's AOthello: client.py PORT HOST, which connects and reads JSON.
args: ["{port}", 127.0.0.1]
ask: '{"board":[[{board}]],"maxTurnTime":{move_time},"player":{side}}'
answer: "[{y},{x}]"
discs: {black: 1, white: 2, empty: 0}
between: {cells: ",", rows: "],["}
limit: {move_time: 15s}
