# Papaloukas 2020, section 4.2. Add --level and --search.
model_name_or_path: mbert
head_start: random
dropout: 0.1
per_device_train_batch_size: 8
metric_for_best_model: loss
keep_page_furniture: true
