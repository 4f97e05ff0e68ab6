# Twelve seeds of the default model and of one member, from which bench/seeds checks the tests of significance.
#   flexion data fetch sigmorphon2023 --cache data
#   flexion experiment examples/seeds.yaml --data data --out runs/seeds
title: Twelve seeds
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    names: [fin, hun, tur]
sizes: [100]
seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
variants:
  four: {}
  one: {ensemble: 1}
baseline: four
