#!/usr/bin/env bash
# Runs part of the demo suite through a one-node Slurm on loopback, to check the `slurm` profile.
# Run it as root on a throwaway Debian machine that has:
#   apt-get install slurmctld slurmd slurm-client munge
#   .venv/bin/pip install --constraint constraints.txt --editable '.[slurm]'
set -euo pipefail

adios_bench=${ADIOS_BENCH:-$(cd "$(dirname "$0")/.." && pwd)/.venv/bin/adios-bench}
conf=/etc/slurm/slurm.conf # Slurm's default place, where the jobs' own commands look too.
if [[ -e $conf ]]; then
  echo "$conf exists, so this machine has a Slurm of its own. It is left alone." >&2
  exit 1
fi

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
finish() {
  scancel --user root 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  rm -f "$conf" "${conf%/*}/gres.conf"
  echo "Logs and results are in $state."
}
trap finish EXIT

node=$(hostname -s)
cat >"$conf" <<END
ClusterName=demo
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
# With no accounting database, squeue is the only record of a finished job.
MinJobAge=86400
JobCompType=jobcomp/filetxt
JobCompLoc=$state/jobs.log
GresTypes=gpu
NodeName=$node NodeAddr=127.0.0.1 CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=16000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
END
# A GPU in name only, which the network asks for and then finds that it cannot use.
echo "Name=gpu File=/dev/null" >"${conf%/*}/gres.conf"

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --seed-file "$state/munged.seed" 2>"$state/munged.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  "$daemon" -D >"$state/$daemon.log" 2>&1 &
  daemons+=($!)
done
for _ in {1..30}; do
  [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]] && break
  sleep 1
done

# One baseline dies as if short of memory, until a retry gives it more. Another outstays its time.
work=$state/work
for name in hungry sleepy; do
  "$adios_bench" new-baseline $name --workdir "$work" >/dev/null
done
cat >>"$work/baselines/hungry.py" <<END
import os, subprocess
granted = subprocess.getoutput("squeue --noheader --format %m --jobs " + os.environ["SLURM_JOB_ID"])
if int(granted.removesuffix("M")) < 4000:
    os.kill(os.getpid(), 9)
END
echo "import time; time.sleep(3600)" >>"$work/baselines/sleepy.py"

run() {
  ADIOS_OFFLINE=1 "$adios_bench" run demo --workdir "$work" --datasets digits --experiments table4 --methods "$1" \
    -- --profile slurm --latency-wait 5 --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 5 "${@:2}"
}

run hungry,mlp
for name in hungry mlp; do
  grep -q "^table4,digits,$name," "$work/results/demo/metrics.csv"
done
[[ $(squeue --noheader --states all --Format tres-per-job | grep -c gpu) == 1 ]]

if run sleepy --retries 0 --set-resources fit:runtime=1; then
  exit 1
fi
grep -q JobState=TIMEOUT "$state/jobs.log"
grep -q "limit of time" "$work/results/demo/report.html"
echo "A retry got more memory, the network alone got a GPU, and a job that ran out of time is in the report."
