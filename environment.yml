# The whole toolchain. scripts/toolchain builds it; other scripts call that one.
name: ocrc
channels:
  - conda-forge
dependencies:
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  - shaderc=2026.3
  - spirv-tools=2026.4
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - vulkan-validation-layers=1.4.341.0
  - mesa-lavapipe=26.2.3
  - flatbuffers=25.12.19
  - libonnx=1.22.0
  - libprotobuf=7.35.1
  - catch2=3.16.0
  - leptonica=1.87.0
  - libexif=0.6.26
  - libpng=1.6.59
  - zlib=1.3.2
  - giflib=5.2.2
  - libjpeg-turbo=3.2.0
  - libtiff=4.7.2
  - pypdfium2=5.6.0  # for the libpdfium.so that it carries
  - qpdf=12.3.2
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - yaml-cpp=0.8.0
  - libcurl=8.23.0
  - openssl=3.6.5
  - python=3.12.15
  - pip=26.2.1
  - xtensor=0.27.1
  - clang-tools=22.1.0
  - clang-22=22.1.0  # for the built-in headers that clang-tidy needs
  - ruff=0.16.9
