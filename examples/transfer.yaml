# Whether two related languages help a third that has few rows, in five folds that share no lemma:
#   flexion data fetch sigmorphon2023 --cache data
#   flexion experiment examples/transfer.yaml --data data --out runs/transfer
#   flexion report runs/transfer
title: Transfer to Belarusian
datasets:
  - {name: bel, train: sigmorphon2023/bel.trn}
  - {train: "sigmorphon2023/{name}.trn", names: [rus, mkd], helper: true}
flags: {design: compact, width: 64, hidden: 128, ensemble: 2}
variants:
  alone: {}
  helped: {helpers: {rus: 0.1, mkd: 0.05}, steps: 1000}
  finetuned: {from: helped}
sizes: [100]
folds: 5
seeds: [1, 2]
baseline: alone
