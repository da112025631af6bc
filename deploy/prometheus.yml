# Scrapes a coordinator (or `outflank run`) and a worker at their default
# addresses. Start it with: prometheus --config.file deploy/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [prometheus/alerts.yml]

# For a process with --tls-cert, add to its job:
#   scheme: https
#   tls_config: {ca_file: ca.pem}
scrape_configs:
  # List the standbys too: any of them may come to lead.
  - job_name: outflank-coordinator
    static_configs:
      - targets: ["127.0.0.1:8420"]

  # List every worker. One on another machine needs --http 0.0.0.0:8421.
  - job_name: outflank-worker
    static_configs:
      - targets: ["127.0.0.1:8421"]
