# What the default model's parts are worth, and whether outside words help it, on dev only.
#   flexion experiment examples/lattice-parts.yaml --data DIR --out runs/parts
title: Parts of the lattice model
datasets:
  - train: sigmorphon2023-1k/{name}.trn
    dev: sigmorphon2023/{name}.dev
    names: [amh, bel, grc, heb, kat, nav, san, sme, tur]
flags: {ensemble: 1}
variants:
  one member: {}
  no invented stems: {invent: 0}
  no decomposition: {decompose: false}
  MTL-AE-UD: {aux: ae, aux-words: "ud/{name}.conllu", datasets: [amh, bel, grc, heb, san, sme, tur]}
baseline: one member
