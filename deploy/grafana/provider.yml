apiVersion: 1
providers:
  - name: outflank
    type: file
    options: {path: /etc/grafana/dashboards}
