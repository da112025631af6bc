# A whole cluster on one machine; docs/deploy.md has the steps. Traffic is plain
# text inside Compose's network, so ports are published on loopback only.
name: outflank

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-outflank: &outflank
  <<: *service
  build: ../..
  init: true
  depends_on:
    nats: {condition: service_healthy}

services:
  nats:
    <<: *service
    image: nats:2.15.3-alpine
    command: [--config, /etc/nats/nats.conf, --addr, 0.0.0.0, --port, "4222", --http_port, "8222"]
    env_file: secrets/nats.env
    environment: {NATS_STORE_DIR: /data}
    volumes:
      - ../nats/nats.conf:/etc/nats/nats.conf:ro
      - nats:/data
    ports: ["127.0.0.1:4222:4222"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      start_period: 5m

  coordinator:
    <<: *outflank
    command: [coordinator, --nats, "nats://nats:4222", --creds, /run/secrets/admin.creds, --http, "0.0.0.0:8420", --allow-plaintext]
    environment: {OUTFLANK_ADMIN_TOKEN_FILE: /run/secrets/admin.creds}
    # A port for each replica. Either shows the dashboard.
    ports: ["127.0.0.1:8420-8421:8420"]
    secrets: [admin.creds]
    read_only: true
    # Uploads to a contest wait here.
    tmpfs: ["/tmp:mode=1777"]
    deploy: {replicas: 2}

  worker:
    <<: *outflank
    command: [worker, --nats, "nats://nats:4222", --creds, /run/secrets/worker.creds, --http, "0.0.0.0:8421", --allow-plaintext]
    environment: {OUTFLANK_SLOTS: "${OUTFLANK_SLOTS:-1}"}
    secrets: [worker.creds]
    # 0 is no limit. With one, such as 8g, the worker kills its largest engine just short
    # of it, before that slows every game on the machine, and NATS.
    mem_limit: ${WORKER_MEMORY:-0}
    memswap_limit: ${WORKER_MEMORY:-0}
    # Time to finish the pairs in play.
    stop_grace_period: 10m
    deploy: {replicas: 2}

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana.password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/outflank.json
    secrets: [grafana.password]
    volumes:
      - ../grafana/datasource.yml:/etc/grafana/provisioning/datasources/outflank.yml:ro
      - ../grafana/provider.yml:/etc/grafana/provisioning/dashboards/outflank.yml:ro
      - ../grafana/dashboard.json:/etc/grafana/dashboards/outflank.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

secrets:
  admin.creds: {file: secrets/admin.creds}
  worker.creds: {file: secrets/worker.creds}
  grafana.password: {file: secrets/grafana.password}

volumes:
  nats:
  prometheus:
  grafana:
