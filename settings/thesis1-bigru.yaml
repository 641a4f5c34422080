# Papaloukas 2020, section 4.2. Add --level and --search, and --method for another pooling.
method: bigru-att
learning_rate: 1.0e-3
lr_scheduler_type: constant
num_train_epochs: 50
metric_for_best_model: loss
keep_page_furniture: true
