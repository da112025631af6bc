# yaml-language-server: $schema=schema.json
# class.yaml in a sandbox of your own, for what "sandbox: true" does not allow.
# A bot can read /usr and its own folder, and has no
# network. Needs Linux, bubblewrap, and Python in /usr/bin.
# Debian's numpy finds its libraries through the links in /etc/alternatives.
# A bot that answers in a file, as nthu does, needs --bind for {dir}. One that
# dials a port, as aothello does, needs --share-net, which opens the network.
name: bubblewrap
games: 20
engines:
  - glob: bots/*/bot.py
    protocol: codingame
    command: /usr/bin/python3 -u {file}
    wrapper: >-
      bwrap --unshare-all --cap-drop ALL --new-session --die-with-parent --clearenv
      --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64
      --ro-bind-try /etc/alternatives /etc/alternatives
      --dev /dev --size 16777216 --tmpfs /tmp --ro-bind {dir} /bot --chdir /bot
      /usr/bin/prlimit --data=1073741824 --
  - builtin: greedy
