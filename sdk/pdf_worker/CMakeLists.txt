# ocrc-pdf-worker: the process in which PDFium runs.
find_package(qpdf 12 REQUIRED)
# Only a file inside a Python package, which the worker loads when it starts.
file(GLOB site_packages ${leptonica_PREFIX}/lib/python3*/site-packages)
find_library(OCRC_PDFIUM pdfium HINTS ${site_packages} PATH_SUFFIXES pypdfium2_raw REQUIRED)
file(REAL_PATH ${OCRC_PDFIUM} pdfium)
cmake_path(GET pdfium PARENT_PATH pdfium_folder)

file(GLOB worker_sources CONFIGURE_DEPENDS *.cpp)
add_executable(ocrc_pdf_worker ${worker_sources})
set_target_properties(ocrc_pdf_worker PROPERTIES
  OUTPUT_NAME ocrc-pdf-worker
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ocrc_pdf_worker PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
# PDFium's folder comes second, or every start would search it for all the other libraries.
target_link_libraries(ocrc_pdf_worker PRIVATE PkgConfig::icu qpdf::libqpdf Threads::Threads
  ${CMAKE_DL_LIBS} -Wl,-rpath,${leptonica_LIBDIR}:${pdfium_folder})
target_link_options(ocrc_pdf_worker PRIVATE LINKER:--as-needed)
install(TARGETS ocrc_pdf_worker RUNTIME DESTINATION lib/ocrc)

set_property(SOURCE ../inputs/pdf_process.cpp TARGET_DIRECTORY ocrc_sdk
  PROPERTY COMPILE_DEFINITIONS OCRC_PDF_WORKER="$<TARGET_FILE_NAME:ocrc_pdf_worker>")
add_dependencies(ocrc_sdk ocrc_pdf_worker)
