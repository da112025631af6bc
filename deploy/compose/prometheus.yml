# A service's name resolves to all of its containers, so scaling needs no change here.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: outflank-coordinator
    dns_sd_configs:
      - {names: [coordinator], type: A, port: 8420, refresh_interval: 10s}

  - job_name: outflank-worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 8421, refresh_interval: 10s}
