#!/bin/sh
# One task of a job on a farm machine. It starts VRED, ends it if it has no licence or does not come up,
# and starts it again after a crash. src/rendering/engines/farm/supervisor.ts does the same for local workers.
#
#   vred_mcp_task.sh ROUND_FOLDER TASK LOAD_SECONDS VRED [OPTION...]
set -u
round=$1 task=$2 load_seconds=$3
shift 3
[ "$task" != slurm ] || task=$SLURM_ARRAY_TASK_ID
own=$round/$task vred='' failed_starts=0
export VRED_MCP_ROUND="$round" VRED_MCP_TASK="$task" VRED_MCP_SCRIPT="$round/../../vred_mcp_worker.py"
export VRED_DISABLE_WEBINTERFACE=1

is_running() { kill -0 "$vred" 2>/dev/null; }
claims() { cksum "$own.claims" 2>/dev/null; }

# VRED's command may be a script, so its whole process group is ended.
end_vred() {
  [ -n "$vred" ] || return 0
  kill -s TERM -- "-$vred" 2>/dev/null
  for _ in 1 2 3 4 5; do is_running && sleep 1; done
  kill -s KILL -- "-$vred" 2>/dev/null
  vred=''
}

watch_vred() {
  deadline=$(($(date +%s) + load_seconds))
  problem="VRED ended before its first image."
  while [ ! -e "$round/stopped" ]; do
    if [ "$(claims)" = "$claims_before" ]; then
      if tail -c "+$((log_before + 1))" "$own.log" | grep -q "No valid license found"; then
        problem="VRED found no valid licence."
        return
      elif [ "$(date +%s)" -gt "$deadline" ]; then
        problem="VRED had not loaded the scene within VRED_LAUNCH_TIMEOUT_MS."
        return
      fi
    fi
    is_running || return
    sleep 0.5
  done
}

: >>"$own.log" || exit 1
rm -f "$own.ended" "$own.exited"
trap 'end_vred; : >"$own.exited"' EXIT
trap 'exit 143' TERM INT

# A task that gets its machine late finds all images taken, and needs no licence.
[ ! -e "$round/drained" ] || [ -e "$own.claims" ] || exit 0
while [ ! -e "$round/stopped" ] && [ ! -e "$own.ended" ]; do
  claims_before=$(claims) log_before=$(wc -c <"$own.log")
  setsid "$@" </dev/null >>"$own.log" 2>&1 &
  vred=$!
  watch_vred
  end_vred
  if [ "$(claims)" = "$claims_before" ] && [ ! -e "$own.ended" ]; then
    failed_starts=$((failed_starts + 1))
    if [ "$failed_starts" -lt 3 ]; then sleep "$failed_starts"; else echo "$problem" >"$own.ended"; fi
  fi
done
if [ -s "$own.ended" ]; then
  echo "openjd_fail: $(head -n 1 "$own.ended")"
  exit 1
fi
