# Whether one model for two related languages does better than a model for each:
#   flexion data fetch sigmorphon2023 --cache data
#   flexion experiment examples/related-languages.yaml --data data --out runs/related
#   flexion report runs/related --layout details
title: Related languages
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    names: [bel, rus]
variants:
  apart: {}
  together: {together: true}
sizes: [100, 1000]
baseline: apart
