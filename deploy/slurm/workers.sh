#!/usr/bin/env bash
# Lends a Slurm allocation to a coordinator until it has no more games:
#
#   sbatch [SBATCH FLAGS] workers.sh --nats tls://HOST:4222 --token-file worker.token --trust
#
# Flags before the script's name override the #SBATCH lines, and those after it go to "outflank worker".
#
#SBATCH --job-name=outflank
#SBATCH --array=1-4
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=1G
#SBATCH --time=4:00:00
#SBATCH --output=outflank-%A-%a.log
# Ten minutes before the time limit, this script alone gets SIGUSR1.
#SBATCH --signal=B:USR1@600
set -euo pipefail

slots=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-}}
if [ -z "$slots" ]; then
  echo "workers.sh: this is not a Slurm job; start it with sbatch" >&2
  exit 2
fi

# On the node's own disk, since a shared one is slow and nodes may build for different CPUs.
cache=$(mktemp -d "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/outflank.XXXXXX")
trap 'chmod -R u+w "$cache"; rm -rf "$cache"' EXIT

# Several workers may share a node, so none serves metrics on a port.
flags=(--slots "$slots" --cache "$cache" --exit-when-idle 2m --http off)
if [ "${CUDA_VISIBLE_DEVICES:-NoDevFiles}" != NoDevFiles ]; then
  flags+=(--devices "$CUDA_VISIBLE_DEVICES")
fi

"${OUTFLANK:-outflank}" worker "${flags[@]}" "$@" &
worker=$!

# Before the time limit there is time to finish the pairs in play. After scancel or preemption there is none, and
# Slurm has signalled the engines too, so the pairs are handed back.
# shellcheck disable=SC2317,SC2329 # the traps call it
signal_once() {
  trap '' USR1 TERM
  kill "-$1" "$worker" 2>/dev/null || true
  interrupted=yes
}
trap 'signal_once TERM' USR1
trap 'signal_once HUP' TERM

# A trap cuts a wait short.
interrupted=yes
while [ "$interrupted" = yes ]; do
  interrupted=no status=0
  wait "$worker" || status=$?
done
exit "$status"
