# ocrc_sdk: the library under the program, the server and Python.
find_package(CURL 7.85 REQUIRED)
find_package(GIF REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(xtensor REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(leptonica REQUIRED IMPORTED_TARGET lept)
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg>=3)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp libwebpmux)

foreach(table catalogue languages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models/${table}.json)
  file(READ models/${table}.json text)
  file(CONFIGURE OUTPUT generated/${table}.json.inc CONTENT "R\"json(@text@)json\"" @ONLY)
endforeach()

set(models ${PROJECT_SOURCE_DIR}/models)
file(GLOB built_in ${models}/*/*.onnx)
set_source_files_properties(models/built_in.cpp PROPERTIES
  COMPILE_DEFINITIONS OCRC_MODELS="${models}"
  OBJECT_DEPENDS "${built_in}")

include(base.cmake)
file(GLOB sources CONFIGURE_DEPENDS
  archive/*.cpp compiling/*.cpp inputs/*.cpp models/*.cpp options/*.cpp reading/*.cpp)
add_library(ocrc_sdk STATIC ${sources} modules/modules.cpp)
target_include_directories(ocrc_sdk PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(ocrc_sdk
  PUBLIC ocrc_sdk_base ocrc_compiler
  PRIVATE CURL::libcurl GIF::GIF OpenSSL::Crypto PkgConfig::deflate PkgConfig::exif
          PkgConfig::jpeg PkgConfig::leptonica PkgConfig::turbojpeg PkgConfig::webp
          PNG::PNG TIFF::TIFF xtensor yaml-cpp::yaml-cpp)
target_link_libraries(ocrc_sdk PRIVATE ${CMAKE_DL_LIBS} -Wl,-rpath,${leptonica_LIBDIR} ZLIB::ZLIB)

# Usage: add_module(NAME SOURCE...), for a part that modules/modules.h loads on demand.
function(add_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS ${name} LIBRARY DESTINATION lib/ocrc)
endfunction()

add_subdirectory(document)
add_subdirectory(outputs)
add_subdirectory(pdf_worker)

add_module(ocrc_heif inputs/heif/module.cpp)
target_link_libraries(ocrc_heif PRIVATE PkgConfig::heif)
add_dependencies(ocrc_sdk ocrc_heif)

add_module(ocrc_formats modules/formats_module.cpp)
target_link_libraries(ocrc_formats PRIVATE ocrc_compiler_formats)
# A program that must start quickly links this in place of ocrc_compiler_formats.
add_library(ocrc_formats_on_demand OBJECT modules/formats_on_demand.cpp)
target_link_libraries(ocrc_formats_on_demand PUBLIC ocrc_sdk)
add_dependencies(ocrc_formats_on_demand ocrc_formats)
