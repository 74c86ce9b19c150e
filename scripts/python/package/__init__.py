"""Makes the wheel and the archives. It needs the toolchain's programs on PATH."""
