# Botzone: ./bot, for each move, which reads the game so far as JSON or in the simple form.
# A bot that does not answer in the first form is tried in the second.
- process: each-move
  ask: '{"requests":[{opponent_moves}],"responses":[{own_moves}]}'
  answer:
    - '{any}"response":{"x":{x},"y":{y}}{any}'
    - '{any}"response":{"y":{y},"x":{x}}{any}'
  square: '{"x":{x},"y":{y}}'
  pass: '{"x":-1,"y":-1}' # also stands for no move yet
  between: {moves: ","}
  keep_running: ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
  ask_again: "{last}"
  ask_to_pass: true
  limit: {move_time: 6s} # Botzone's time for Python; C++ gets 1s. The bot is not told.
- process: each-move
  ask: |
    {turn}
    {history}
  answer: "{square}"
  square: "{x} {y}"
  pass: "-1 -1"
  between: {moves: "\n"}
  keep_running: ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
  ask_again: "{last}"
  ask_to_pass: true
