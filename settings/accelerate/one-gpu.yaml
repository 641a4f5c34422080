# Precision is left out on purpose: each command chooses it from the hardware.
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_processes: 1
num_machines: 1
