# A contest for a class. "outflank run" with this file opens it, and after a change applies that.
# Entrants and their entries are kept in outflank-data.

games: 4                      # against each other bot, for the standings
limit: {move_time: 1s}        # if you change this or the memory, change INSTRUCTIONS.md too

engines:                      # the house's; levels go from 1 to 12
  - {builtin: search, level: 1}
  - {builtin: search, level: 3}
  - {builtin: search, level: 5}

contest:
  entry:                      # how to run what is handed in, always in a sandbox
{{- range .Keys}}
    {{.}}
{{- end}}
    memory: 512MiB
  starter: {{.File}}
  # closes: {{.Closes}}  # without it, "outflank contest close" ends the contest
  # time_zone: Europe/Paris   # this machine's by default
  table: aliases              # what entrants see of each other; or names, or hidden
  final_games: 10             # against each other bot, on openings that nobody has seen
  marks:
    - works: 40 points
    - beats level 1 in 60% of games: 30 points
    - beats level 3 in 60% of games: 20 points
    - beats level 5 in 60% of games: 10 points
  instructions: |
    Make the starter {{.File}}{{if .Both}} (Python) or bot.cpp (C++){{end}} cleverer, and hand it in here as often as you like.
    Your last entry that passes its check is the one that plays.
