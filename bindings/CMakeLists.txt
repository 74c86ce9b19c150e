# Modules link these. Hidden symbols keep their code as fast as a program's.
set_target_properties(ocrc_compiler ocrc_compiler_formats ocrc_sdk_base ocrc_sdk PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(python)

add_executable(time_read EXCLUDE_FROM_ALL benchmark/time_read.c)
target_link_libraries(time_read PRIVATE ocrc::shared)
