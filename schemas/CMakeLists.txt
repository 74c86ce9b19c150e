# ocrc_schemas: #include "schemas/plan_generated.h" and "schemas/checksum.h".

# Only flatbuffers' headers and compiler are used, so a cross build can take both from the host.
find_program(OCRC_FLATC flatc NO_CMAKE_FIND_ROOT_PATH REQUIRED)
get_filename_component(flatc_folder "${OCRC_FLATC}" DIRECTORY)
find_path(OCRC_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h
  HINTS "${flatc_folder}/../include" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

set(generated_root "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(
  OUTPUT "${generated_root}/schemas/plan_generated.h"
  COMMAND "${OCRC_FLATC}" --cpp --scoped-enums --gen-all -o "${generated_root}/schemas"
          "${CMAKE_CURRENT_SOURCE_DIR}/plan.fbs"
  DEPENDS cpu.fbs plan.fbs sizes.fbs
  VERBATIM)
add_custom_target(ocrc_schemas_generated DEPENDS "${generated_root}/schemas/plan_generated.h")

add_library(ocrc_schemas INTERFACE)
add_dependencies(ocrc_schemas ocrc_schemas_generated)
get_filename_component(repository_root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
target_include_directories(ocrc_schemas INTERFACE "${repository_root}")
target_include_directories(ocrc_schemas SYSTEM INTERFACE "${generated_root}")
ocrc_borrow_headers(ocrc_schemas "${OCRC_FLATBUFFERS_INCLUDE}" flatbuffers)
