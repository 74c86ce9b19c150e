# What Mesa's source needs to build its fake Intel GPU.
channels:
  - conda-forge
dependencies:
  - cxx-compiler=2.0.0
  - meson=1.12.0
  - bison=3.8.2
  - flex=2.6.4
  - libdrm=2.4.129
  - mako=1.4.1
  - pyyaml=6.0.3
  - pkg-config=0.29.2
  - python=3.12.15
  - expat=2.8.5
  - packaging=26.3
