find_package(CURL 7.85 REQUIRED)
find_package(GIF REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(xtensor REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(leptonica REQUIRED IMPORTED_TARGET lept)
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg>=3)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp libwebpmux)
# Only a file inside a Python package, which the program loads when it meets a PDF.
file(GLOB site_packages ${leptonica_PREFIX}/lib/python3*/site-packages)
find_library(OCRC_PDFIUM pdfium HINTS ${site_packages} PATH_SUFFIXES pypdfium2_raw REQUIRED)
file(REAL_PATH ${OCRC_PDFIUM} pdfium)
cmake_path(GET pdfium PARENT_PATH pdfium_folder)

add_subdirectory(device)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models/catalogue.json)
file(READ models/catalogue.json catalogue)
file(CONFIGURE OUTPUT generated/catalogue.json.inc CONTENT "R\"json(@catalogue@)json\"" @ONLY)

# All of the program but its command line and what it shares with ocrc-device, for the tests to link.
file(GLOB sources CONFIGURE_DEPENDS
  commands/*.cpp engine/*.cpp inspect/*.cpp models/*.cpp pictures/*.cpp reading/*.cpp support/*.cpp
  tuning/*.cpp verify/*.cpp)
get_target_property(shared_sources ocrc_device_tools SOURCES)
list(TRANSFORM shared_sources REPLACE "^\\.\\." ${CMAKE_CURRENT_SOURCE_DIR})
list(REMOVE_ITEM sources ${shared_sources})
set(built_in ${PROJECT_SOURCE_DIR}/models/latin-mini)
set_source_files_properties(models/built_in.cpp PROPERTIES
  COMPILE_DEFINITIONS OCRC_BUILT_IN="${built_in}"
  OBJECT_DEPENDS "${built_in}/det.onnx;${built_in}/rec.onnx;${built_in}/cls.onnx")
add_library(ocrc_tools STATIC ${sources})
target_include_directories(ocrc_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(ocrc_tools
  PUBLIC ocrc_device_tools ocrc_compiler
  PRIVATE CURL::libcurl GIF::GIF OpenSSL::Crypto PkgConfig::exif PkgConfig::jpeg
          PkgConfig::leptonica PkgConfig::turbojpeg PkgConfig::webp PNG::PNG TIFF::TIFF
          xtensor yaml-cpp::yaml-cpp)
# PDFium's folder comes second, or every start would search it for all the other libraries.
target_link_libraries(ocrc_tools
  PRIVATE ${CMAKE_DL_LIBS} -Wl,-rpath,${leptonica_LIBDIR}:${pdfium_folder})

# Usage: add_module(NAME SOURCE...), for a part that support/modules.h loads on demand.
function(add_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS ${name} LIBRARY DESTINATION lib/ocrc)
endfunction()

add_subdirectory(outputs)
add_subdirectory(server)

add_module(ocrc_formats formats/module.cpp)
target_link_libraries(ocrc_formats PRIVATE ocrc_compiler_formats)

file(GLOB command_line CONFIGURE_DEPENDS command_line/*.cpp)
add_executable(ocrc main.cpp formats/on_demand.cpp ${command_line})
target_link_libraries(ocrc PRIVATE ocrc_tools)
add_dependencies(ocrc ocrc_formats ocrc_http)
set_target_properties(ocrc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The parser is large and runs once: optimising it would only slow the build.
target_compile_options(ocrc PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_link_options(ocrc PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
install(TARGETS ocrc)
