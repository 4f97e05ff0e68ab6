# The tables and the figure of Purushothama, Wiemerslage and von der Wense (2024), in runs/paper/report. It needs a GPU.
#   flexion data fetch sigmorphon2023 --cache data
#   flexion data fetch ud:Arabic-PADT ud:Amharic-ATT ud:Belarusian-HSE ud:Danish-DDT --cache data
#   flexion data fetch ud:German-GSD ud:English-Atis ud:Finnish-FTB ud:French-GSD --cache data
#   flexion data fetch ud:Ancient_Greek-Perseus ud:Hebrew-HTB ud:Hungarian-Szeged ud:Armenian-ArmTDP --cache data
#   flexion data fetch ud:Italian-ISDT ud:Japanese-GSD ud:Russian-GSD ud:Sanskrit-UFAL --cache data
#   flexion data fetch ud:North_Sami-Giella ud:Spanish-AnCora ud:Turkish-Atis --cache data
#   flexion experiment examples/purushothama2024.yaml --data data --out runs/paper --report
# For a quick trial on a CPU, add --datasets dan,sme --resize 100 --set epochs=20,width=32,hidden=64,layers=1.
title: Purushothama et al. (2024)
datasets:
  - train: sigmorphon2023/{name}.trn
    dev: sigmorphon2023/{name}.dev
    test: sigmorphon2023/{name}.tst
    names: [afb, amh, arz, bel, dan, deu, eng, fin, fra, grc, heb, heb_unvoc, hun, hye, ita, jap, kat, klr, mkd,
      nav, rus, san, sme, spa, sqi, swa, tur]
lookups:
  language: {afb: Gulf Arabic, amh: Amharic, arz: Egyptian Arabic, bel: Belarusian, dan: Danish, deu: German,
    eng: English, fin: Finnish, fra: French, grc: Ancient Greek, heb: Hebrew, heb_unvoc: Unvocalised Hebrew,
    hun: Hungarian, hye: Eastern Armenian, ita: Italian, jap: Japanese, kat: Georgian, klr: Khaling,
    mkd: Macedonian, nav: Navajo, rus: Russian, san: Sanskrit, sme: North Sami, spa: Spanish,
    sqi: Albanian, swa: Swahili, tur: Turkish}
  treebank: {afb: Arabic-PADT, amh: Amharic-ATT, bel: Belarusian-HSE, dan: Danish-DDT, deu: German-GSD,
    eng: English-Atis, fin: Finnish-FTB, fra: French-GSD, grc: Ancient_Greek-Perseus, heb: Hebrew-HTB,
    hun: Hungarian-Szeged, hye: Armenian-ArmTDP, ita: Italian-ISDT, jap: Japanese-GSD, rus: Russian-GSD,
    san: Sanskrit-UFAL, sme: North_Sami-Giella, spa: Spanish-AnCora, tur: Turkish-Atis}
sizes: [1000]
flags: {preset: wu2021}
variants:
  baseline: {}
  step-matched: {steps: 4000} # as many updates as multi-task training, and no secondary task
  PT-CMLM: {aux: cmlm, setup: pt}
  PT-AE: {aux: ae, setup: pt}
  MTL-CMLM: {aux: cmlm, setup: mtl}
  MTL-AE: {aux: ae, setup: mtl}
  MTL-CMLM-UD:
    aux: cmlm
    aux-words: ud/{treebank}
    datasets: &ud [afb, amh, bel, dan, deu, eng, fin, fra, grc, hun, heb, hye, ita, jap, rus, san, sme, spa, tur]
  MTL-AE-UD:
    aux: ae
    aux-words: ud/{treebank}
    datasets: *ud
baseline: baseline
# On the authors' own draw of 1,000 rows, which was not released.
published:
  baseline:
    dev: {afb: 68.8, amh: 44.6, arz: 82.8, bel: 61.2, dan: 81.7, deu: 68.2, eng: 91.6, fin: 74.6, fra: 75.2,
      grc: 54.1, heb: 74.2, heb_unvoc: 81.5, hun: 75.7, hye: 79.2, ita: 90.5, jap: 15.8, kat: 70.2, klr: 91.6,
      mkd: 83.1, nav: 36.1, rus: 78.7, san: 55.0, sme: 57.3, spa: 88.2, sqi: 78.6, swa: 93.5, tur: 85.3}
    test: {afb: 69.4, amh: 42.9, arz: 82.5, bel: 59.0, dan: 80.1, deu: 71.2, eng: 88.2, fin: 56.7, fra: 65.2,
      grc: 33.1, heb: 72.1, heb_unvoc: 68.1, hun: 65.7, hye: 79.4, ita: 85.1, jap: 20.7, kat: 72.5, klr: 86.4,
      mkd: 81.6, nav: 37.8, rus: 76.6, san: 49.0, sme: 43.9, spa: 85.0, sqi: 71.3, swa: 86.1, tur: 85.1}
  PT-CMLM:
    dev: {afb: 72.2, amh: 48.0, arz: 83.1, bel: 62.9, dan: 81.7, deu: 70.3, eng: 91.5, fin: 75.7, fra: 76.9,
      grc: 60.4, heb: 76.6, heb_unvoc: 84.6, hun: 79.5, hye: 86.4, ita: 92.1, jap: 13.7, kat: 76.0, klr: 91.2,
      mkd: 85.6, nav: 42.5, rus: 79.9, san: 55.8, sme: 62.1, spa: 89.4, sqi: 75.4, swa: 92.0, tur: 88.1}
    test: {afb: 70.5, amh: 50.8, arz: 83.9, bel: 61.8, dan: 80.5, deu: 68.7, eng: 88.6, fin: 61.6, fra: 68.0,
      grc: 41.3, heb: 76.03, heb_unvoc: 74.3, hun: 73.0, hye: 84.6, ita: 83.0, jap: 14.0, kat: 75.8,
      klr: 88.1, mkd: 84.7, nav: 39.7, rus: 75.2, san: 54.5, sme: 43.0, spa: 86.6, sqi: 62.3, swa: 87.7,
      tur: 86.0}
  PT-AE:
    dev: {afb: 72.1, amh: 56.5, arz: 82.3, bel: 61.5, dan: 81.2, deu: 74.4, eng: 91.8, fin: 78.2, fra: 80.6,
      grc: 52.8, heb: 77.6, heb_unvoc: 82.2, hun: 76.1, hye: 86.2, ita: 94.5, jap: 14.8, kat: 76.0, klr: 91.8,
      mkd: 82.0, nav: 41.9, rus: 78.1, san: 59.0, sme: 62.2, spa: 86.0, sqi: 80.0, swa: 94.3, tur: 87.8}
    test: {afb: 71.9, amh: 66.0, arz: 84.3, bel: 58.7, dan: 79.9, deu: 73.1, eng: 90.3, fin: 61.8, fra: 68.9,
      grc: 34.5, heb: 76.13, heb_unvoc: 71.9, hun: 68.8, hye: 87.9, ita: 87.1, jap: 19.9, kat: 75.3,
      klr: 87.0, mkd: 80.3, nav: 42.4, rus: 74.8, san: 52.6, sme: 51.5, spa: 86.2, sqi: 71.7, swa: 91.4,
      tur: 85.7}
  MTL-CMLM:
    dev: {afb: 68.8, amh: 34.9, arz: 80.7, bel: 59.8, dan: 80.0, deu: 65.8, eng: 89.5, fin: 58.9, fra: 69.9,
      grc: 43.3, heb: 72.2, heb_unvoc: 77.3, hun: 65.4, hye: 76.8, ita: 83.3, jap: 4.1, kat: 66.9, klr: 87.2,
      mkd: 77.0, nav: 38.5, rus: 72.7, san: 47.6, sme: 44.2, spa: 79.3, sqi: 66.7, swa: 88.1, tur: 76.4}
    test: {afb: 67.8, amh: 36.7, arz: 81.4, bel: 56.5, dan: 80.7, deu: 65.7, eng: 87.2, fin: 44.0, fra: 67.0,
      grc: 28.6, heb: 72.61, heb_unvoc: 68.3, hun: 61.3, hye: 76.0, ita: 71.4, jap: 5.6, kat: 65.5, klr: 86.7,
      mkd: 79.2, nav: 37.2, rus: 71.7, san: 50.5, sme: 33.8, spa: 78.9, sqi: 61.0, swa: 85.9, tur: 73.4}
  MTL-AE:
    dev: {afb: 72.7, amh: 56.5, arz: 83.6, bel: 64.4, dan: 83.2, deu: 74.3, eng: 92.3, fin: 81.4, fra: 81.1,
      grc: 56.6, heb: 80.3, heb_unvoc: 83.7, hun: 80.4, hye: 86.9, ita: 94.0, jap: 15.4, kat: 79.3, klr: 95.0,
      mkd: 86.6, nav: 44.5, rus: 80.9, san: 63.4, sme: 70.0, spa: 91.6, sqi: 84.2, swa: 94.9, tur: 89.7}
    test: {afb: 72.7, amh: 61.4, arz: 83.8, bel: 61.7, dan: 82.5, deu: 73.2, eng: 90.9, fin: 68.6, fra: 73.6,
      grc: 40.7, heb: 77.95, heb_unvoc: 77.0, hun: 71.7, hye: 89.5, ita: 90.4, jap: 21.9, kat: 77.8,
      klr: 90.3, mkd: 85.8, nav: 44.4, rus: 81.8, san: 56.4, sme: 60.4, spa: 90.9, sqi: 78.5, swa: 95.6,
      tur: 89.5}
  MTL-CMLM-UD:
    dev: {afb: 72.2, amh: 56.3, bel: 64.2, dan: 82.3, deu: 75.4, eng: 91.3, fin: 81.5, fra: 82.8, grc: 64.2,
      hun: 81.1, heb: 78.6, hye: 90.5, ita: 94.8, jap: 34.3, rus: 81.7, san: 65.4, sme: 70.2, spa: 91.5,
      tur: 87.5}
    test: {afb: 72.6, amh: 57.7, bel: 61.5, dan: 80.8, deu: 74.4, eng: 88.5, fin: 70.8, fra: 75.2, grc: 46.5,
      hun: 75.2, heb: 78.55, hye: 89.0, ita: 88.7, jap: 32.2, rus: 80.1, san: 57.9, sme: 66.7, spa: 90.3,
      tur: 85.9}
  MTL-AE-UD:
    dev: {afb: 72.8, amh: 61.0, bel: 65.3, dan: 83.7, deu: 75.4, eng: 91.9, fin: 82.7, fra: 85.8, grc: 63.5,
      hun: 83.6, heb: 79.3, hye: 91.4, ita: 94.3, jap: 44.1, rus: 81.8, san: 65.7, sme: 74.8, spa: 91.8,
      tur: 89.6}
    test: {afb: 74.9, amh: 66.6, bel: 62.2, dan: 82.9, deu: 76.3, eng: 88.9, fin: 73.6, fra: 74.1, grc: 47.1,
      hun: 78.1, heb: 75.73, hye: 93.0, ita: 93.3, jap: 42.8, rus: 82.9, san: 58.3, sme: 66.3, spa: 91.8,
      tur: 89.9}
