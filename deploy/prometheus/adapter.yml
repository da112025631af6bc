# Helm values for prometheus-adapter, which gives the backlog to Kubernetes'
# autoscaler. Prometheus must label the series with its pod's namespace.
rules:
  external:
    - seriesQuery: outflank_backlog_games
      metricsQuery: max(outflank_backlog_games{<<.LabelMatchers>>})
      resources:
        overrides:
          namespace: {resource: namespace}
