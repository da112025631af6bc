version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      ignore-rules: [canceled, factorize, normalized, signaled] # as Go, gonum and the config spell them
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: this package is pure; pass the time in
    depguard:
      # Imports point one way: cli, then coordinator and worker, then the rest
      # of internal, then engine.
      rules:
        engine:
          files: ["${base-path}/engine/*.go", "${base-path}/engine/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/internal, desc: engine knows nothing of tournaments}
            - {pkg: github.com/outflank-reversi/outflank/coordinator, desc: engine knows nothing of tournaments}
            - {pkg: github.com/outflank-reversi/outflank/worker, desc: engine knows nothing of tournaments}
        internal:
          files: ["${base-path}/internal/**/*.go", "!${base-path}/internal/cli/**"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/internal/cli, desc: only main imports cli}
            - {pkg: github.com/outflank-reversi/outflank/coordinator, desc: only cli imports coordinator}
            - {pkg: github.com/outflank-reversi/outflank/worker, desc: only cli imports worker}
        coordinator:
          files: ["${base-path}/coordinator/*.go", "${base-path}/coordinator/**/*.go"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/internal/cli, desc: only main imports cli}
            - {pkg: github.com/outflank-reversi/outflank/worker, desc: coordinator and worker meet only over NATS}
        coordinator-parts:
          files: ["${base-path}/coordinator/internal/**"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/coordinator$, desc: coordinator wires its parts together}
        core:
          files: ["**/internal/journal/**", "**/internal/tournament/**", "**/internal/dispatch/**"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/coordinator/internal/driver, desc: the driver uses this package}
            - {pkg: github.com/outflank-reversi/outflank/coordinator/internal/dashboard, desc: games are played and stored without the dashboard}
            - {pkg: github.com/outflank-reversi/outflank/coordinator/internal/club, desc: games are played and stored without the club}
        dashboard:
          files: ["**/internal/dashboard/**"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/coordinator/internal/driver, desc: the dashboard only reads; to change something it sends the request that a command sends}
            - {pkg: github.com/outflank-reversi/outflank/coordinator/internal/dispatch, desc: the dashboard only reads; to change something it sends the request that a command sends}
        worker:
          files: ["${base-path}/worker/*.go", "${base-path}/worker/**/*.go"]
          deny:
            - {pkg: github.com/outflank-reversi/outflank/internal/cli, desc: only main imports cli}
            - {pkg: github.com/outflank-reversi/outflank/coordinator, desc: coordinator and worker meet only over NATS}
        pure:
          list-mode: lax
          allow: [net/url] # it only spells addresses
          files:
            - "**/internal/tournament/**"
            - "**/dashboard/index/*.go"
            - "**/internal/club/*.go"
            - "**/club/contest/*.go"
            - "**/club/contest/plan/*.go"
            - "**/club/contest/marks/*.go"
            - "**/club/contest/alike/*.go"
            - "**/club/room/*.go"
            - "**/club/ladder/*.go"
            - "**/club/query/*.go"
            - "**/config/cron/*.go"
            - "**/game/referee/*.go"
            - "**/internal/report/explain/*.go"
            - "**/internal/stats/**"
            - "!$test"
          deny:
            - {pkg: os, desc: this package does no IO}
            - {pkg: net, desc: this package does no IO}
            - {pkg: log, desc: this package does no IO}
            - {pkg: github.com/nats-io, desc: this package does no IO}
            - {pkg: github.com/outflank-reversi/outflank/internal/cluster/broker, desc: this package does no IO}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: internal/(tournament/|dashboard/index/|club/(contest/)?[^/]+$|club/(room|ladder|query|contest/(plan|marks|alike))/|config/cron/|game/referee/|report/explain/|stats/)
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
