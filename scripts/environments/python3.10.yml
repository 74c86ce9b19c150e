# What the wheel for Python 3.10 is built and tried with.
channels:
  - conda-forge
dependencies:
  - python=3.10.22
  - pip=26.2.1
