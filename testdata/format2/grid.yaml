datasets: [{train: nouns.tsv, dev: nouns.tsv}]
variants: {small: {width: 8, hidden: 8, ensemble: 1, precision: fp32}}
