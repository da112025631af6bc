# The test of strength.yml. Change build, command, protocol and limit to suit your engine.
format: match
# Passes a change that loses nothing, and fails one that loses 10 normalized Elo.
sprt: {bounds: [-10, 0]}
# A test that is undecided after this many games fails.
games: 40000
# Not a time, since a shared runner's speed varies.
limit: {depth: 4}
engines:
  - name: pull request
    git: HEAD
    build: make
    command: ./engine --depth {depth}
    protocol: gtp
  - name: base
    git: HEAD^1
    build: make
    command: ./engine --depth {depth}
    protocol: gtp
