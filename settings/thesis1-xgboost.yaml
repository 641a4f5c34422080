# Papaloukas 2020, section 4.2. Add --level and --search.
method: xgboost
trees: 800
patience: 10
keep_page_furniture: true
