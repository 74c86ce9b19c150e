# What the wheel for Python 3.11 is built and tried with.
channels:
  - conda-forge
dependencies:
  - python=3.11.17
  - pip=26.2.1
