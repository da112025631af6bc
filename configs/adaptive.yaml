# yaml-language-server: $schema=schema.json
# Plays whichever games sharpen the ranking most. Add an engine and run it again,
# and only that one's place is left to find. step marks checkpoints of a training run.
name: pool
format: adaptive
adaptive: {precision: 40, budget: 20000}
engines:
  - builtin: greedy
  - builtin: positional
  - {name: 10 nodes, builtin: search, limit: {nodes: 10}, step: 10}
  - {name: 30 nodes, builtin: search, limit: {nodes: 30}, step: 30}
  - {name: 100 nodes, builtin: search, limit: {nodes: 100}, step: 100}
  - {name: 300 nodes, builtin: search, limit: {nodes: 300}, step: 300}
  - {name: 1000 nodes, builtin: search, limit: {nodes: 1000}, step: 1000}
