# yaml-language-server: $schema=schema.json
# Is my change stronger? The match stops as soon as the games can tell.
# With --expect h1, the exit status says so too.
name: more-nodes
format: match
sprt: {model: normalized, bounds: [0, 10]}   # or {model: discs, bounds: [0, 1]}
engines:
  - name: new
    builtin: search
    limit: {nodes: 1200}
  - name: old
    builtin: search
    limit: {nodes: 1000}
