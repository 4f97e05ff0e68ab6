# Figure 1 of Guriel, Goldman and Tsarfaty (2023): the transducer's learning curves.
#   flexion data fetch reinflection --cache data
#   flexion experiment examples/guriel2023-curves.yaml --data data --out runs/curves
#   flexion report runs/curves --format html > curves.html
title: Learning curves of the transducer
datasets:
  - train: reinflection/{name}.lemma.train.txt
    dev: reinflection/{name}.lemma.dev.txt
    test: reinflection/{name}.lemma.test.txt
    names: [bul.ADJ, bul.V, fin.ADJ, fin.N, fin.V, hun.V, kat.N, kat.V,
      lav.N, lav.V, sqi.V, swc.ADJ, swc.V, tur.ADJ, tur.V]
variants:
  transducer/baseline: {preset: guriel2023-transducer}
  transducer/data: {preset: guriel2023-transducer, phonology: data, lang: "{lang}"}
  transducer/model: {preset: guriel2023-transducer, phonology: model, lang: "{lang}"}
sizes: [1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000]
