# Each run of CTest starts by choosing the device, as $OCRC_TEST_DEVICE says. The tests inherit it.
find_program(OCRC_PYTHON NAMES python3 python REQUIRED)
file(CONFIGURE OUTPUT choose_device.cmake @ONLY CONTENT [[
execute_process(
  COMMAND "@OCRC_PYTHON@" "@PROJECT_SOURCE_DIR@/scripts/python/device_for_tests.py"
          --program "@PROJECT_BINARY_DIR@/ocrc-device"
  OUTPUT_VARIABLE rows COMMAND_ERROR_IS_FATAL ANY)
while(rows MATCHES "^([^=]+)=([^\n]*)\n(.*)")
  set(ENV{${CMAKE_MATCH_1}} "${CMAKE_MATCH_2}")
  set(rows "${CMAKE_MATCH_3}")
endwhile()
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/choose_device.cmake)
