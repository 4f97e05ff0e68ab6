# The default model on tasks that it was not tuned on: Turkish from CoNLL-SIGMORPHON 2017 (100 and
# 1,000 rows), and Icelandic spelling to phones from SIGMORPHON 2021.
#   flexion data fetch conll2017 g2p2021 --cache data
#   flexion experiment examples/other-tasks.yaml --data data --out runs/other
title: Other tasks
datasets:
  - train: conll2017/turkish-train-{name}
    dev: conll2017/turkish-dev
    test: conll2017/turkish-uncovered-test
    names: [low, medium]
  - name: g2p
    train: g2p2021/ice_train.tsv
    dev: g2p2021/ice_dev.tsv
    test: g2p2021/ice_test.tsv
variants:
  rules: {arch: rules, datasets: [low, medium]}
  default: {}
