# yaml-language-server: $schema=schema.json
# How far is a level above the one below? docs/strength.md chains such matches into a scale.
name: levels
format: match
games: 400
engines:
  - {builtin: search, level: 4}
  - {builtin: search, level: 3}
