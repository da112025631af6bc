# yaml-language-server: $schema=schema.json
# Is one more ply of search worth anything? The first engine is the one under test.
name: one-more-ply
format: match
games: 1000
engines:
  - name: depth 4
    builtin: search
    limit: {depth: 4}
  - name: depth 3
    builtin: search
    limit: {depth: 3}
