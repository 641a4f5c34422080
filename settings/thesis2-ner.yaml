# Apostolopoulou and Briakos 2021, table 4.3. For greek-bert: learning_rate 3e-5 and dropout 0.2.
model_name_or_path: greek-legal-bert-v2
learning_rate: 2.0e-5
dropout: 0.1
per_device_train_batch_size: 8
gradient_accumulation_steps: 4
metric_for_best_model: macro_f1
