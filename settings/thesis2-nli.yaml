# Apostolopoulou and Briakos 2021, table 4.7, also for greek-bert. For v1: 3e-5, dropout 0.1, accumulation 2.
model_name_or_path: greek-legal-bert-v2
learning_rate: 2.0e-5
dropout: 0.0
per_device_train_batch_size: 8
gradient_accumulation_steps: 4
