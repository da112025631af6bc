#!/usr/bin/env bash
# Writes new passwords into a new directory, for Compose or Kubernetes.
set -euo pipefail

if [ $# -ne 1 ]; then
  echo "usage: secrets.sh DIR" >&2
  exit 2
fi
if [ -e "$1" ]; then
  echo "secrets.sh: $1 exists; remove it first to replace every password" >&2
  exit 2
fi

# The letter keeps NATS from reading a password as a number.
password() { echo "p$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"; }
admin=$(password) worker=$(password) route=$(password) grafana=$(password)

# The directory keeps others out. Its files must be readable by all, because
# Compose mounts them as they are for the containers' own users.
mkdir -m 700 "$1"
cd "$1"
umask 022
echo "admin:$admin" >admin.creds
echo "worker:$worker" >worker.creds
echo "$grafana" >grafana.password
cat >nats.env <<END
OUTFLANK_ADMIN_PASSWORD=$admin
OUTFLANK_WORKER_PASSWORD=$worker
NATS_ROUTE_PASSWORD=$route
END
