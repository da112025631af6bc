# yaml-language-server: $schema=schema.json
# A folder for each student. Each is an engine, named after its folder. Needs python3.
name: class
games: 20
limit: {move_time: 150ms}
engines:
  - glob: bots/*/bot.py
    protocol: codingame
    command: python3 {file}
  - builtin: greedy
