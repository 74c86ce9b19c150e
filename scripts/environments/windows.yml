# The cross compiler of the windows preset: MinGW-w64.
channels:
  - conda-forge
dependencies:
  - gxx_impl_win-64=14.3.0
