# The default model on 1,000 training rows of each SIGMORPHON 2023 set:
#   flexion data fetch sigmorphon2023 --cache data
#   flexion experiment examples/sigmorphon2023-1k.yaml --data data --out runs/1k
title: SIGMORPHON 2023
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    test: sigmorphon2023/{name}.tst
    names: [afb, amh, arz, bel, dan, deu, eng, fin, fra, grc, heb, heb_unvoc, hun, hye, ita, jap, kat, klr, mkd,
      nav, rus, san, sme, spa, sqi, swa, tur]
variants:
  rules: {arch: rules}
  single: {ensemble: 1}
  default: {}
sizes: [1000]
baseline: single
# Purushothama et al. (2024), Table 2, on a draw of their own: the best variant on average, and
# the best of the five on each set.
published:
  MTL-AE:
    test: {afb: 72.7, amh: 61.4, arz: 83.8, bel: 61.7, dan: 82.5, deu: 73.2, eng: 90.9, fin: 68.6,
      fra: 73.6, grc: 40.7, heb: 77.95, heb_unvoc: 77, hun: 71.7, hye: 89.5, ita: 90.4, jap: 21.9,
      kat: 77.8, klr: 90.3, mkd: 85.8, nav: 44.4, rus: 81.8, san: 56.4, sme: 60.4, spa: 90.9,
      sqi: 78.5, swa: 95.6, tur: 89.5}
  best of five:
    test: {afb: 72.7, amh: 66, arz: 84.3, bel: 61.8, dan: 82.5, deu: 73.2, eng: 90.9, fin: 68.6, fra: 73.6,
      grc: 41.3, heb: 77.95, heb_unvoc: 77, hun: 73, hye: 89.5, ita: 90.4, jap: 21.9, kat: 77.8,
      klr: 90.3, mkd: 85.8, nav: 44.4, rus: 81.8, san: 56.4, sme: 60.4, spa: 90.9, sqi: 78.5,
      swa: 95.6, tur: 89.5}
