# Tables 2 and 3 and Figure 1 of Guriel, Goldman and Tsarfaty (2023), in runs/guriel/report:
#   flexion data fetch reinflection --cache data
#   flexion experiment examples/guriel2023.yaml --data data --out runs/guriel --report
# For the tables alone, add --sizes all. For a quick trial, add --resize 50,100 --seeds 1 --set epochs=2.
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
  transducer/baseline:
    preset: guriel2023-transducer
    sizes: &curve [1000, 2000, 3000, 4000, 5000, 6000, 7000, all]
  transducer/data: {preset: guriel2023-transducer, phonology: data, lang: "{lang}", sizes: *curve}
  transducer/model: {preset: guriel2023-transducer, phonology: model, lang: "{lang}", sizes: *curve}
seeds: [1, 2, 3]
baseline: transducer/baseline
published:
  lstm/baseline: {test: {average: 46.5 ± 0.8}}
  lstm/data: {test: {average: 26.4 ± 0.5}}
  lstm/model: {test: {average: 10.9 ± 2.2}}
  transducer/baseline:
    test: {bul.ADJ: 96.6 ± 0.4, bul.V: 89.0 ± 1.1, fin.ADJ: 94.2 ± 0.5, fin.N: 82.3 ± 0.8,
      fin.V: 88.1 ± 2.1, hun.V: 90.9 ± 1.1, kat.N: 90.2 ± 0.5, kat.V: 42.2 ± 2.0,
      lav.N: 88.4 ± 0.8, lav.V: 76.5 ± 0.9, sqi.V: 84.3 ± 1.0, swc.ADJ: 66.7 ± 2.9,
      swc.V: 90.9 ± 1.0, tur.ADJ: 91.6 ± 2.1, tur.V: 82.5 ± 0.5, average: 83.6 ± 0.2}
  transducer/data:
    test: {bul.ADJ: 95.5 ± 1.2, bul.V: 87.6 ± 1.0, fin.ADJ: 92.8 ± 0.2, fin.N: 83.1 ± 0.9,
      fin.V: 79.8 ± 2.8, hun.V: 89.6 ± 0.5, kat.N: 91.4 ± 0.8, kat.V: 28.4 ± 1.5,
      lav.N: 90.0 ± 0.6, lav.V: 70.9 ± 0.9, sqi.V: 79.6 ± 1.4, swc.ADJ: 74.4 ± 4.5,
      swc.V: 87.0 ± 2.1, tur.ADJ: 79.0 ± 4.3, tur.V: 75.8 ± 2.1, average: 80.3 ± 0.2}
  transducer/model:
    test: {bul.ADJ: 95.7 ± 2.4, bul.V: 88.0 ± 1.5, fin.ADJ: 92.8 ± 0.1, fin.N: 78.2 ± 0.9,
      fin.V: 84.3 ± 1.0, hun.V: 89.7 ± 0.8, kat.N: 90.3 ± 0.6, kat.V: 44.2 ± 4.1,
      lav.N: 85.6 ± 0.5, lav.V: 67.9 ± 1.9, sqi.V: 86.9 ± 2.2, swc.ADJ: 64.4 ± 12.6,
      swc.V: 92.4 ± 1.2, tur.ADJ: 76.8 ± 2.3, tur.V: 74.9 ± 0.9, average: 80.8 ± 0.9}
