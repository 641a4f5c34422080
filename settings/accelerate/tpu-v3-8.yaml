# Needs torch-xla, of the same version as torch.
compute_environment: LOCAL_MACHINE
distributed_type: XLA
num_processes: 8
num_machines: 1
main_training_function: main
