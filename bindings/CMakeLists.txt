# The Python module links these. Hidden symbols keep their code as fast as a program's.
set_target_properties(ocrc_compiler ocrc_device_tools ocrc_tools PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
