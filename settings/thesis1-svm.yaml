# Papaloukas 2020, section 4.2. Add --level; the thesis states a search space and no chosen point.
method: svc
keep_page_furniture: true
