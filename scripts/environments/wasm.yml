# The cross compiler of the wasm preset, and the Node that runs it and the tests.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - nodejs=24.16.0
