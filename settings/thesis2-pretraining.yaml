# Apostolopoulou and Briakos 2021, chapter 3, for the eight cores of a TPU v3-8. What the thesis leaves unsaid
# (dropout, masking by piece, warm-up and Adam's settings) is as in Google's original BERT recipe.
size: base
next_sentence: true
max_length: 512
max_predictions: 75
mask_rate: 0.15
whole_words: false
dropout: 0.1
warm_start: false
per_device_train_batch_size: 32  # 256 in all; on one device, add --gradient-accumulation-steps 8
learning_rate: 1.0e-4
max_steps: 1000000
warmup_steps: 10000
weight_decay: 0.01
adam_beta2: 0.999
adam_epsilon: 1.0e-6
eval_steps: 10000
save_steps: 20000
