# Apostolopoulou and Briakos 2021, table 4.11. Add --level; it trained volume for 5 epochs, chapter 9, subject 16.
model_name_or_path: greek-legal-bert-v2
head_start: random
learning_rate: 2.0e-5
dropout: 0.1
max_length: 512
per_device_train_batch_size: 8
num_train_epochs: 16
keep_page_furniture: true
