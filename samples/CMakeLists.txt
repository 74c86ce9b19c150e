add_executable(read_picture read_picture.c)
set_target_properties(read_picture PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(read_picture PRIVATE ocrc::shared)

# The manifest makes arguments and paths UTF-8 on Windows, which is what the runtime takes.
if(MSVC)
  target_sources(read_picture PRIVATE utf8.manifest)
elseif(WIN32)
  target_sources(read_picture PRIVATE utf8.rc)
endif()
