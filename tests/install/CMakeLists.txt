# An application, which tests copy out of the checkout and build against an installed ocrc.
cmake_minimum_required(VERSION 3.21)
set(LANGUAGE C CACHE STRING "C or CXX: the only one that is enabled")
set(PLAN MODEL relu.onnx TARGETS portable CACHE STRING "Arguments of ocrc_add_plan")
project(app LANGUAGES ${LANGUAGE})
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(-Wall -Wextra -Wpedantic)

find_package(ocrc 0.1 REQUIRED)
ocrc_add_plan(app-plan ${PLAN} EMBED)

set_source_files_properties(embedded.c PROPERTIES LANGUAGE ${LANGUAGE})
foreach(library runtime shared)
  add_executable(with_${library} embedded.c)
  target_link_libraries(with_${library} PRIVATE ocrc::${library} app-plan)
endforeach()
