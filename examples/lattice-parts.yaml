# What the default model's parts are worth, and whether outside words help it, on dev only.
#   flexion data fetch sigmorphon2023 --cache data
#   flexion data fetch ud:Amharic-ATT ud:Belarusian-HSE ud:Ancient_Greek-Perseus ud:Hebrew-HTB --cache data
#   flexion data fetch ud:Sanskrit-UFAL ud:North_Sami-Giella ud:Turkish-Atis --cache data
#   flexion experiment examples/lattice-parts.yaml --data data --out runs/parts
title: Parts of the lattice model
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    names: [amh, bel, grc, heb, kat, nav, san, sme, tur]
lookups:
  treebank: {amh: Amharic-ATT, bel: Belarusian-HSE, grc: Ancient_Greek-Perseus, heb: Hebrew-HTB,
    san: Sanskrit-UFAL, sme: North_Sami-Giella, tur: Turkish-Atis}
sizes: [1000]
flags: {ensemble: 1}
variants:
  one member: {}
  no invented stems: {invent: 0}
  no decomposition: {decompose: false}
  MTL-AE-UD: {aux: ae, aux-words: "ud/{treebank}", datasets: [amh, bel, grc, heb, san, sme, tur]}
baseline: one member
