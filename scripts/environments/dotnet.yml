# What the C# package is built and tested with.
channels:
  - conda-forge
dependencies:
  - dotnet-sdk=8.0.408
