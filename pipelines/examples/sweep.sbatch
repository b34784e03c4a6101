#!/usr/bin/env bash
# Runs a pipeline as a Slurm job array, one shard per task, and then merges the shards:
#
#   sweep.sbatch PIPELINE OUTPUT SHARDS [KEY=VALUE...]
#
# Start it on the login node; it submits itself. If a shard is stopped, start it again: finished
# work is kept. Set your site's limits below.
#SBATCH --job-name=ebmlab
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ || $3 == 1 ]]; then
    echo "Usage: $0 PIPELINE OUTPUT SHARDS [KEY=VALUE...], with two or more SHARDS" >&2
    exit 2
fi
pipeline=$1 output=${2%/} shards=$3

case ${EBMLAB_STAGE:-submit} in
submit)
    ebmlab validate "$pipeline" "${@:4}"
    array=$(EBMLAB_STAGE=shard sbatch --parsable --export=ALL --array="0-$((shards - 1))" "$0" "$@")
    # After any ending: a shard with a failed run still counts, and `merge` names unfinished ones.
    EBMLAB_STAGE=merge sbatch --export=ALL --dependency="afterany:${array%%;*}" "$0" "$@"
    ;;
shard)
    exec ebmlab run "$pipeline" "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
        -o "$output.shards/$SLURM_ARRAY_TASK_ID" --threads "${SLURM_CPUS_PER_TASK:-1}" --resume
    ;;
merge)
    exec ebmlab merge "$output.shards"/* -o "$output" --resume
    ;;
esac
