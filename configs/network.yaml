# yaml-language-server: $schema=schema.json
# A small PyTorch network, which is asked about 64 games in one call. It learns
# its weights from random boards as it starts. Needs PyTorch.
name: network
games: 512
engines:
  - python: network/network.py
    concurrency: 64
  - builtin: greedy
