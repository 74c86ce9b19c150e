# What checks the JavaScript's types, and writes the npm package's declarations.
channels:
  - conda-forge
dependencies:
  - typescript=5.9.3
  - nodejs=24.16.0
