# The optimiser for the wasm preset. The one that comes with Emscripten is too old for it.
channels:
  - conda-forge
dependencies:
  - binaryen=121
