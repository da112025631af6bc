# Scrapes a coordinator (or `outflank run`) and a worker at their default
# addresses. Start it with: prometheus --config.file deploy/prometheus.yml
global:
  scrape_interval: 15s

scrape_configs:
  - job_name: outflank-coordinator
    static_configs:
      - targets: ["127.0.0.1:8420"]

  # List every worker. One on another machine needs --http 0.0.0.0:8421.
  - job_name: outflank-worker
    static_configs:
      - targets: ["127.0.0.1:8421"]
