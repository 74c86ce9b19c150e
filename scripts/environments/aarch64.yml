# The cross compiler of the aarch64 preset. Its old C library lets the result run on old systems.
channels:
  - conda-forge
dependencies:
  - gxx_impl_linux-aarch64=14.3.0
  - sysroot_linux-aarch64=2.28
