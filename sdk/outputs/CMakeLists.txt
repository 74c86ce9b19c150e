# The program loads these anyway: ICU for libcurl, and zlib for libpng.
pkg_check_modules(icu REQUIRED IMPORTED_TARGET GLOBAL icu-uc)
find_package(ZLIB REQUIRED)
find_package(qpdf 12 REQUIRED)

add_library(ocrc_unicode STATIC unicode.cpp)
target_link_libraries(ocrc_unicode PUBLIC PkgConfig::icu)
set_target_properties(ocrc_unicode PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB pdf_sources CONFIGURE_DEPENDS pdf/*.cpp)
add_module(ocrc_pdf_writer ${pdf_sources})
target_compile_definitions(ocrc_pdf_writer PRIVATE OCRC_VERSION="${PROJECT_VERSION}")
target_include_directories(ocrc_pdf_writer PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(ocrc_pdf_writer PRIVATE ocrc_unicode qpdf::libqpdf ZLIB::ZLIB)

file(GLOB output_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER output_sources EXCLUDE REGEX "/unicode\\.cpp$")
target_sources(ocrc_sdk PRIVATE ${output_sources})
target_link_libraries(ocrc_sdk PRIVATE ocrc_unicode)
set_property(SOURCE format.cpp TARGET_DIRECTORY ocrc_sdk
  PROPERTY COMPILE_DEFINITIONS OCRC_PDF_WRITER="$<TARGET_FILE_NAME:ocrc_pdf_writer>")
add_dependencies(ocrc_sdk ocrc_pdf_writer)
