# Tables 2 and 3 of Guriel, Goldman and Tsarfaty (2023):
#   flexion data fetch reinflection --cache data
#   flexion experiment examples/guriel2023.yaml --data data --out runs/guriel
#   flexion report runs/guriel --split test --layout summary           # Table 2
#   flexion report runs/guriel --split test --variants 'transducer/*'  # Table 3
title: Guriel et al. (2023)
datasets:
  - train: reinflection/{name}.lemma.train.txt
    dev: reinflection/{name}.lemma.dev.txt
    test: reinflection/{name}.lemma.test.txt
    names: [bul.ADJ, bul.V, fin.ADJ, fin.N, fin.V, hun.V, kat.N, kat.V,
      lav.N, lav.V, sqi.V, swc.ADJ, swc.V, tur.ADJ, tur.V]
variants:
  lstm/baseline: {preset: guriel2023-lstm}
  lstm/data: {preset: guriel2023-lstm, phonology: data, lang: "{lang}"}
  lstm/model: {preset: guriel2023-lstm, phonology: model, lang: "{lang}"}
  transducer/baseline: {preset: guriel2023-transducer}
  transducer/data: {preset: guriel2023-transducer, phonology: data, lang: "{lang}"}
  transducer/model: {preset: guriel2023-transducer, phonology: model, lang: "{lang}"}
seeds: [1, 2, 3]
baseline: transducer/baseline
# For the LSTM they give only averages: 46.5, 26.4 with data, and 10.9 with model.
published:
  transducer/baseline:
    test: {bul.ADJ: 96.6, bul.V: 89.0, fin.ADJ: 94.2, fin.N: 82.3, fin.V: 88.1, hun.V: 90.9, kat.N: 90.2,
      kat.V: 42.2, lav.N: 88.4, lav.V: 76.5, sqi.V: 84.3, swc.ADJ: 66.7, swc.V: 90.9, tur.ADJ: 91.6,
      tur.V: 82.5}
  transducer/data:
    test: {bul.ADJ: 95.5, bul.V: 87.6, fin.ADJ: 92.8, fin.N: 83.1, fin.V: 79.8, hun.V: 89.6, kat.N: 91.4,
      kat.V: 28.4, lav.N: 90.0, lav.V: 70.9, sqi.V: 79.6, swc.ADJ: 74.4, swc.V: 87.0, tur.ADJ: 79.0,
      tur.V: 75.8}
  transducer/model:
    test: {bul.ADJ: 95.7, bul.V: 88.0, fin.ADJ: 92.8, fin.N: 78.2, fin.V: 84.3, hun.V: 89.7, kat.N: 90.3,
      kat.V: 44.2, lav.N: 85.6, lav.V: 67.9, sqi.V: 86.9, swc.ADJ: 64.4, swc.V: 92.4, tur.ADJ: 76.8,
      tur.V: 74.9}
