# The default model on the lemma splits of Guriel et al. (2023):
#   flexion data fetch reinflection --cache data
#   flexion experiment examples/reinflection.yaml --data data --out runs/reinflection
title: Reinflection, 8,000 training rows
datasets:
  - train: reinflection/{name}.lemma.train.txt
    dev: reinflection/{name}.lemma.dev.txt
    test: reinflection/{name}.lemma.test.txt
    names: [bul.ADJ, bul.V, fin.ADJ, fin.N, fin.V, hun.V, kat.N, kat.V,
      lav.N, lav.V, sqi.V, swc.ADJ, swc.V, tur.ADJ, tur.V]
variants:
  default: {}
# Their Table 3: the best system on average, over three seeds.
published:
  transducer:
    test: {bul.ADJ: 96.6, bul.V: 89, fin.ADJ: 94.2, fin.N: 82.3, fin.V: 88.1, hun.V: 90.9, kat.N: 90.2,
      kat.V: 42.2, lav.N: 88.4, lav.V: 76.5, sqi.V: 84.3, swc.ADJ: 66.7, swc.V: 90.9, tur.ADJ: 91.6,
      tur.V: 82.5}
