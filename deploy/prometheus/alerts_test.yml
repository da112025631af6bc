# Run with: promtool test rules deploy/prometheus/alerts_test.yml
# Series have one value a minute. A check without exp_alerts expects silence.
rule_files: [alerts.yml]

tests:
  - name: a takeover is quiet, and a lone standby is not
    interval: 1m
    input_series:
      - {series: 'outflank_leader{instance="a"}', values: 1x4 stale}
      - {series: 'outflank_leader{instance="b"}', values: 0x5 1x3 0x5}
    alert_rule_test:
      - {alertname: OutflankNoLeader, eval_time: 5m}
      - {alertname: OutflankNoLeader, eval_time: 9m}
      - alertname: OutflankNoLeader
        eval_time: 11m
        exp_alerts: &no-leader
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No coordinator leads. Check the coordinators' logs, and that most NATS nodes are up.

  - name: every coordinator is gone
    interval: 1m
    input_series:
      - {series: 'outflank_leader{instance="a"}', values: 1x4 stale}
    alert_rule_test:
      - {alertname: OutflankNoLeader, eval_time: 6m, exp_alerts: *no-leader}

  - name: workers are missed only while there is work, and only by one alert
    interval: 1m
    input_series:
      - {series: outflank_workers, values: 0x39 2x5}
      - {series: 'outflank_tournaments{state="finished"}', values: 3x45}
      - {series: 'outflank_tournaments{state="running"}', values: 0x9 1x35}
      - {series: 'outflank_tournament_running{tournament="t"}', values: _x10 1x35}
      - {series: 'outflank_tournament_played_games{tournament="t"}', values: _x10 0x35}
    alert_rule_test:
      - {alertname: OutflankNoWorkers, eval_time: 14m}
      - alertname: OutflankNoWorkers
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Tournaments are running, but no worker is connected."}
      - {alertname: OutflankTournamentStalled, eval_time: 39m}
      - {alertname: OutflankNoWorkers, eval_time: 40m}

  - name: only the running tournament without new games is stalled
    interval: 1m
    input_series:
      - {series: outflank_workers, values: 2x40}
      - {series: 'outflank_tournament_running{tournament="stuck"}', values: 1x40}
      - {series: 'outflank_tournament_played_games{tournament="stuck"}', values: 0+10x5 50x35}
      - {series: 'outflank_tournament_running{tournament="slow"}', values: 1x40}
      - {series: 'outflank_tournament_played_games{tournament="slow"}', values: 0x11 2x11 4x11 6x4}
      - {series: 'outflank_tournament_running{tournament="paused"}', values: 0x40}
      - {series: 'outflank_tournament_played_games{tournament="paused"}', values: 8x40}
    alert_rule_test:
      - {alertname: OutflankTournamentStalled, eval_time: 20m}
      - alertname: OutflankTournamentStalled
        eval_time: 30m
        exp_alerts: &stuck
          - exp_labels: {severity: warning, tournament: stuck}
            exp_annotations:
              summary: stuck has had no new game for 15 minutes or more. "outflank status" says why it waits.

  - name: a stall outlasts a change of leader
    interval: 1m
    input_series:
      - {series: 'outflank_tournament_running{tournament="stuck",instance="a"}', values: 1x9 stale}
      - {series: 'outflank_tournament_played_games{tournament="stuck",instance="a"}', values: 50x9 stale}
      - {series: 'outflank_tournament_running{tournament="stuck",instance="b"}', values: _x10 1x10}
      - {series: 'outflank_tournament_played_games{tournament="stuck",instance="b"}', values: _x10 50x10}
    alert_rule_test:
      - {alertname: OutflankTournamentStalled, eval_time: 16m, exp_alerts: *stuck}

  - name: every kind of forfeit counts, and a resignation does not
    interval: 1m
    input_series:
      - {series: 'outflank_games_total{termination="normal"}', values: 0+50x40}
      - {series: 'outflank_games_total{termination="resign"}', values: 0+20x40}
      - {series: 'outflank_games_total{termination="crash"}', values: 0+2x19 40+10x20}
      - {series: 'outflank_games_total{termination="time"}', values: 0x19 0+10x20}
      - {series: 'outflank_games_total{termination="illegal-move"}', values: 0x19 0+10x20}
    alert_rule_test:
      - {alertname: OutflankForfeitSurge, eval_time: 19m}
      - alertname: OutflankForfeitSurge
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 30% of recent games were forfeited. Look for a broken engine or an overloaded worker.

  - name: a few forfeits among a few games are no surge
    interval: 1m
    input_series:
      - {series: 'outflank_games_total{termination="normal"}', values: 0+1x20}
      - {series: 'outflank_games_total{termination="time"}', values: 0+0.5x20}
    alert_rule_test:
      - {alertname: OutflankForfeitSurge, eval_time: 20m}

  - name: a disk fills up
    interval: 1m
    input_series:
      - {series: 'outflank_disk_size_bytes{instance="a"}', values: 1000x25}
      - {series: 'outflank_disk_free_bytes{instance="a"}', values: 110x9 50x9 0x5}
      - {series: 'outflank_held_up_tournaments{instance="a"}', values: 0x19 2x5}
    alert_rule_test:
      - {alertname: OutflankDiskLow, eval_time: 14m}
      - alertname: OutflankDiskLow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: The data directory of a has 5% of its disk left.}
      - {alertname: OutflankLogHeldUp, eval_time: 20m}
      - alertname: OutflankLogHeldUp
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The log cannot be read or written, as on a full disk. The leader's /readyz gives the cause.

  - name: damage is reported at once, and until it is repaired
    interval: 1m
    input_series:
      - {series: 'outflank_store_damaged{instance="a"}', values: 0x4 1x4 0x4}
    alert_rule_test:
      - {alertname: OutflankStoreDamaged, eval_time: 4m}
      - alertname: OutflankStoreDamaged
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The store is damaged. "outflank verify" says what is lost, and "outflank repair" keeps the rest.
      - {alertname: OutflankStoreDamaged, eval_time: 10m}

  - name: one differing recheck is reported for an hour, even after a takeover
    interval: 1m
    input_series:
      - {series: 'outflank_recheck_different_games_total{instance="a"}', values: 0x9 1x9 stale}
      - {series: 'outflank_recheck_different_games_total{instance="b"}', values: 0x80}
    alert_rule_test:
      - {alertname: OutflankRecheckDiffers, eval_time: 9m}
      - alertname: OutflankRecheckDiffers
        eval_time: 10m
        exp_alerts: &differs
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A game came out differently on another worker. "outflank status NAME" names the workers, or the unsteady engine.
      - {alertname: OutflankRecheckDiffers, eval_time: 60m, exp_alerts: *differs}
      - {alertname: OutflankRecheckDiffers, eval_time: 71m}

  - name: a few retries of a notification are quiet, and a long wait or a refusal is not
    interval: 1m
    input_series:
      - {series: 'outflank_waiting_notifications{instance="a"}', values: 1x9 0x9 2x19 0x70}
      - {series: 'outflank_notifications_total{instance="a", outcome="retried"}', values: 0+1x110}
      - {series: 'outflank_notifications_total{instance="a", outcome="refused"}', values: 0x39 1x70}
    alert_rule_test:
      - {alertname: OutflankNotificationsWaiting, eval_time: 9m}
      - {alertname: OutflankNotificationsWaiting, eval_time: 34m}
      - alertname: OutflankNotificationsWaiting
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Messages for --notify have waited for 15 minutes, and are tried for a day. The leader's log gives the cause.
      - {alertname: OutflankNotificationsWaiting, eval_time: 40m}
      - {alertname: OutflankNotificationsDropped, eval_time: 39m}
      - alertname: OutflankNotificationsDropped
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A message for --notify was refused or has expired, so its author has not been told. Check the URL.
      - {alertname: OutflankNotificationsDropped, eval_time: 101m}
