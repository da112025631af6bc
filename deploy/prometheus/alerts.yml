# The rules aggregate over instances, so that a change of leader neither raises
# nor clears an alert. They assume one Outflank cluster for each Prometheus.
groups:
  - name: outflank
    rules:
      - alert: OutflankNoLeader
        expr: absent(outflank_leader == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No coordinator leads. Check the coordinators' logs, and that most NATS nodes are up.

      - alert: OutflankNoWorkers
        expr: max(outflank_workers) == 0 and max(outflank_tournaments{state="running"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Tournaments are running, but no worker is connected.

      - alert: OutflankTournamentStalled
        expr: |
          max by (tournament) (outflank_tournament_running) == 1
          unless max by (tournament) (changes(outflank_tournament_played_games[5m])) > 0
          unless on () max(outflank_workers) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.tournament }} has had no new game for 15 minutes or more. "outflank status" says why it waits.'

      - alert: OutflankForfeitSurge
        expr: |
          sum(increase(outflank_games_total{termination=~"crash|illegal-move|time"}[10m]))
            / sum(increase(outflank_games_total[10m])) > 0.1
          and sum(increase(outflank_games_total{termination=~"crash|illegal-move|time"}[10m])) >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | humanizePercentage }} of recent games were forfeited. Look for a broken engine or an overloaded worker.'

      - alert: OutflankDiskLow
        expr: outflank_disk_free_bytes / outflank_disk_size_bytes < 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The data directory of {{ $labels.instance }} has {{ $value | humanizePercentage }} of its disk left.'

      - alert: OutflankLogHeldUp
        expr: max(outflank_held_up_tournaments) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The log cannot be read or written, as on a full disk. The leader's /readyz gives the cause.

      - alert: OutflankStoreDamaged
        expr: max(outflank_store_damaged) > 0
        labels: {severity: critical}
        annotations:
          summary: The store is damaged. "outflank verify" says what is lost, and "outflank repair" keeps the rest.

      - alert: OutflankRecheckDiffers
        expr: sum(increase(outflank_recheck_different_games_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A game came out differently on another worker. "outflank status NAME" names the workers, or the unsteady engine.

      - alert: OutflankNotificationsWaiting
        expr: max(outflank_waiting_notifications) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Messages for --notify have waited for 15 minutes, and are tried for a day. The leader's log gives the cause.

      - alert: OutflankNotificationsDropped
        expr: sum(increase(outflank_notifications_total{outcome=~"refused|expired"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A message for --notify was refused or has expired, so its author has not been told. Check the URL.
