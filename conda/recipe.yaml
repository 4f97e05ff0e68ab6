# Build it with: rattler-build build --recipe conda/recipe.yaml --channel conda-forge
context:
  version: "0.5.0"

package:
  name: flexion
  version: ${{ version }}

source:
  path: ..

build:
  skip: not linux
  script: build.sh

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - go-nocgo
  host:
    - libtorch 2.10.* cpu_*
    - python
    - pip
    - setuptools
  run:
    - python

tests:
  - script:
      - flexion doctor
      - flexion train --example --epochs 2
  - python:
      imports: [flexion]

about:
  summary: Learns morphological inflection from little data
  license_file: [LICENSE, third_party/NOTICES.md]
