# The Python package, laid out in python/ of the build folder. pyproject.toml makes a wheel of it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
file(GLOB site_packages ${leptonica_PREFIX}/lib/python3*/site-packages)
find_package(nanobind 2.12 CONFIG REQUIRED HINTS ${site_packages})

set(package ${PROJECT_BINARY_DIR}/python/ocrc)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(ocrc_python STABLE_ABI NB_DOMAIN ocrc NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
find_package(PkgConfig REQUIRED)
pkg_check_modules(leptonica REQUIRED IMPORTED_TARGET lept)
target_link_libraries(ocrc_python PRIVATE ocrc_sdk ocrc_compiler_formats PkgConfig::leptonica)
target_link_options(ocrc_python PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
set_target_properties(ocrc_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ocrc ocrc/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ocrc/${module} ${package}/${module} SYMBOLIC)
endforeach()
foreach(name IN ITEMS ocrc_heif ocrc_pdf_writer)
  set(module ${CMAKE_SHARED_MODULE_PREFIX}${name}${CMAKE_SHARED_MODULE_SUFFIX})
  file(CREATE_LINK ../../${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../ocrc-pdf-worker ${package}/ocrc-pdf-worker SYMBOLIC)

if(SKBUILD)
  # Debian's pyconfig.h includes a file beside Python's folder, which is outside the compiler's sysroot.
  cmake_path(GET Python_INCLUDE_DIR PARENT_PATH beside_python)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    target_compile_options(${target} PRIVATE "-idirafter${beside_python}")
  endforeach()

  install(TARGETS ocrc_python LIBRARY DESTINATION . COMPONENT python)
  install(FILES _ocrc_command.py DESTINATION ${SKBUILD_PLATLIB_DIR} COMPONENT python)
  install(CODE "execute_process(
      COMMAND \"${Python_EXECUTABLE}\" -m package.bundle
              \"\${CMAKE_INSTALL_PREFIX}\" \"${PROJECT_BINARY_DIR}\" \"${leptonica_PREFIX}\"
      WORKING_DIRECTORY \"${PROJECT_SOURCE_DIR}/scripts/python\" COMMAND_ERROR_IS_FATAL ANY)"
    COMPONENT python)
endif()
