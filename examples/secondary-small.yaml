# The variants of Purushothama et al. (2024) with a small transformer, and a control that has as
# many updates as multi-task training.
#   flexion data fetch sigmorphon2023 --cache data
#   flexion data fetch ud:Amharic-ATT ud:Finnish-FTB ud:North_Sami-Giella --cache data
#   flexion experiment examples/secondary-small.yaml --data data --out runs/secondary
title: Secondary tasks with transformer-small
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    test: sigmorphon2023/{name}.tst
    names: [amh, fin, sme]
lookups:
  treebank: {amh: Amharic-ATT, fin: Finnish-FTB, sme: North_Sami-Giella}
sizes: [1000]
flags: {preset: transformer-small, ensemble: 1, beam: 1} # one greedy network, as in the paper
variants:
  baseline: {}
  step-matched: {steps: 6300}
  PT-CMLM: {aux: cmlm, setup: pt}
  PT-AE: {aux: ae, setup: pt}
  MTL-CMLM: {aux: cmlm}
  MTL-AE: {aux: ae}
  MTL-CMLM-UD: {aux: cmlm, aux-words: "ud/{treebank}"}
  MTL-AE-UD: {aux: ae, aux-words: "ud/{treebank}"}
baseline: baseline
