# yaml-language-server: $schema=schema.json
# Finds better params for an engine by playing it against itself.
# A command gets its params through placeholders: ./engine --discs {discs}
name: tune
format: tune
games: 40000
tune:
  params:
    discs: {min: -20, max: 20}
    offered_corner: {min: 0, max: 200}
engines:
  - builtin: positional
    params: {discs: 10, offered_corner: 20}
