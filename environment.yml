# Everything that a build needs, for clusters and systems other than Debian. See docs/building.md.
name: causalfold
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - python>=3.10
  - benchmark
  - cli11
  - eigen
  - expat
  - fast_float
  - fmt
  - font-ttf-dejavu
  - freetype
  - gtest
  - hdf5
  - libaec
  - libboost-devel
  - libhwy
  - minizip
  - nlohmann_json
  - pugixml
  - zlib
