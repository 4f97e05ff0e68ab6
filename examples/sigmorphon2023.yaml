# One member of the default model on the full SIGMORPHON 2023 training files:
#   flexion data fetch sigmorphon2023 --cache data
#   flexion experiment examples/sigmorphon2023.yaml --data data --out runs/10k
title: SIGMORPHON 2023, 10,000 training rows
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    test: sigmorphon2023/{name}.tst
    names: [afb, amh, arz, bel, dan, deu, eng, fin, fra, grc, heb, heb_unvoc, hun, hye, ita, jap, kat, klr, mkd,
      nav, rus, san, sme, spa, sqi, swa, tur]
variants:
  rules: {arch: rules}
  single: {ensemble: 1}
