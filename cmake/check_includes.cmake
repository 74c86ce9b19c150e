# Usage: cmake -DROOT=CHECKOUT -P check_includes.cmake
# Fails if a source includes a header that its folder may not use.
cmake_minimum_required(VERSION 3.25)

# Usage: layer(FOLDER [ORDER PART...] [USES PATH...])
# A file in FOLDER may include from its own part, from the parts that ORDER lists before that, and
# from what USES names. A part is a folder; files directly in FOLDER stand above them all.
function(layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ORDER;USES")
  file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/${folder}/*.cpp ${ROOT}/${folder}/*.h)
  foreach(source IN LISTS sources)
    set(allowed ${arg_USES})
    if(arg_ORDER AND source MATCHES "^${folder}/([^/]+)/")
      list(FIND arg_ORDER ${CMAKE_MATCH_1} place)
      if(place EQUAL -1)
        message(SEND_ERROR "${source}: its folder has no place in cmake/check_includes.cmake.")
      endif()
      math(EXPR count "${place} + 1")
      list(SUBLIST arg_ORDER 0 ${count} parts)
      list(TRANSFORM parts REPLACE ".+" "${folder}/\\0/")
      list(APPEND allowed ${parts})
    else()
      list(APPEND allowed ${folder}/)
    endif()
    list(JOIN allowed "|" choices)
    file(STRINGS ${ROOT}/${source} includes
      REGEX "^ *# *include *[\"<](\\.\\.|bindings|compiler|runtime|samples|sdk|tests|tools)/")
    list(FILTER includes EXCLUDE REGEX "[\"<](${choices})")
    foreach(include IN LISTS includes)
      list(JOIN allowed ", " names)
      message(SEND_ERROR "${source}: ${include} points the wrong way. It may use: ${names}")
    endforeach()
  endforeach()
endfunction()

# Anything may use schemas/, and the runtime's public headers, as <ocrc.h> and <ocrc.hpp>.
layer(schemas)
layer(compiler)
layer(runtime ORDER include base plan backends ocr api)
layer(runtime/backends/cpu USES runtime/base/ runtime/plan/)
layer(runtime/backends/vulkan USES runtime/base/ runtime/plan/)
# A document is built from a page, whose types lie among the outputs.
layer(sdk ORDER support modules engine inputs document outputs pdf_worker options models compiling
  reading archive
  USES compiler/ sdk/outputs/page.h sdk/outputs/geometry.h sdk/outputs/scripts.h
       sdk/outputs/unicode.h)
layer(tools ORDER common benchmark trials tuning inspect verify server commands command_line device
  USES compiler/ sdk/ runtime/internals.h)
layer(bindings/python USES compiler/ sdk/)
layer(bindings/javascript USES sdk/inputs/alpha.h)
