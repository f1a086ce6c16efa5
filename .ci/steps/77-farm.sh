# Workers that fail, a real Slurm, and the tasks of a Deadline Cloud bundle.
apt_install slurmctld slurmd slurm-client munge iproute2
npm run test:system -- tests/system/worker-faults.test.ts tests/system/deadline.test.ts
# Slurm gets a network of its own, so that it meets no other Slurm and nothing can reach it.
as_root=()
((EUID == 0)) || as_root=(sudo --preserve-env env "PATH=$PATH")
"${as_root[@]}" unshare --net npm run test:system -- tests/system/slurm.test.ts
