# yaml-language-server: $schema=schema.json
# Needs gtp-rhino in PATH. Debian's grhino package puts it in /usr/games.
name: rhino
games: 20
engines:
  - name: rhino 1
    protocol: gtp
    command: [gtp-rhino, -l, "1", -b, "0"]   # -b 0 turns its random opening book off
  - name: rhino 2
    protocol: gtp
    command: gtp-rhino -l 2 -b 0
  - builtin: positional
  - builtin: search
