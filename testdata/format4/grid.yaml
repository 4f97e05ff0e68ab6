datasets: [{train: nouns.tsv, dev: nouns.tsv}]
variants: {small: {arch: transformer, width: 8, hidden: 8, layers: 1, heads: 1, ensemble: 1, epochs: 2, precision: fp32}}
