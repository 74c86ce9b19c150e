# 64-bit Windows, with the MinGW-w64 on PATH.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
find_program(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++ REQUIRED)
find_program(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres REQUIRED)

# Windows lacks GCC's own libraries, so they go inside, without their 15 MB of debugging data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--gc-sections,--strip-debug")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
