# ocrc_add_plan(<name>
#     MODEL <name or file> | DET <file> REC <file> [CLS <file>] [DICT <file>] | PLAN <file>
#     [TARGETS <target>...] [TUNING <file>...] [MAX_SIZE <size>] [MAX_MEMORY <size>]
#     [OPTIONS <argument>...] [OUTPUT <file>] [EMBED])
#
# Adds the target <name>, which compiles a plan; PLAN takes one that was compiled elsewhere. Its
# path is the target's property OCRC_PLAN. With EMBED, <name> is a static library that holds the
# plan, and whose header <name>.h declares <name>_data() and <name>_size().
# Relative inputs start in the current source folder, and OUTPUT in the current binary folder.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.31)

function(ocrc_add_plan name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED"
    "MODEL;DET;REC;CLS;DICT;PLAN;OUTPUT;MAX_SIZE;MAX_MEMORY" "TARGETS;TUNING;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "ocrc_add_plan(${name}): unknown argument, or one with no value: "
      ${arg_UNPARSED_ARGUMENTS} " " ${arg_KEYWORDS_MISSING_VALUES})
  endif()

  if(DEFINED arg_PLAN)
    foreach(key MODEL DET REC CLS DICT OUTPUT MAX_SIZE MAX_MEMORY TARGETS TUNING OPTIONS)
      if(DEFINED arg_${key})
        message(FATAL_ERROR "ocrc_add_plan(${name}): PLAN is compiled already. Leave out ${key}.")
      endif()
    endforeach()
    cmake_path(ABSOLUTE_PATH arg_PLAN NORMALIZE OUTPUT_VARIABLE plan)
  else()
    if(NOT DEFINED arg_OUTPUT)
      set(arg_OUTPUT "${name}.ocrplan")
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
      OUTPUT_VARIABLE plan)
    _ocrc_compile(${name} "${plan}")
  endif()

  if(arg_EMBED)
    _ocrc_embed(${name} "${plan}")
  else()
    add_custom_target(${name} ALL DEPENDS "${plan}")
  endif()
  set_target_properties(${name} PROPERTIES OCRC_PLAN "${plan}")
endfunction()

# The program has to run on the build machine, whatever is being built for.
function(_ocrc_find_program name result)
  if(NOT OCRC_PROGRAM AND TARGET ocrc_compiler AND NOT CMAKE_CROSSCOMPILING)
    set(${result} ocrc PARENT_SCOPE)
    return()
  endif()
  get_property(beside_package GLOBAL PROPERTY OCRC_PACKAGE_BINDIR)
  find_program(OCRC_PROGRAM ocrc HINTS ${beside_package} NO_CMAKE_FIND_ROOT_PATH
    DOC "The ocrc program of the build machine")
  if(NOT OCRC_PROGRAM)
    message(FATAL_ERROR "ocrc_add_plan(${name}): the ocrc program was not found. Put it on PATH or "
      "set OCRC_PROGRAM; or compile the plan on Linux, and give it as PLAN.")
  endif()
  set(${result} "${OCRC_PROGRAM}" PARENT_SCOPE)
endfunction()

# Takes the caller's arg_ variables.
function(_ocrc_compile name plan)
  if(NOT DEFINED arg_MODEL AND NOT DEFINED arg_DET)
    message(FATAL_ERROR "ocrc_add_plan(${name}): give MODEL, or DET and REC, or PLAN.")
  endif()
  if(NOT DEFINED arg_TARGETS)
    message(FATAL_ERROR "ocrc_add_plan(${name}): give TARGETS; `ocrc targets` lists them.")
  endif()
  _ocrc_find_program(${name} program)

  # The depfile names the inputs too, but too late for one that this build has yet to make.
  set(inputs)
  set(arguments)
  if(DEFINED arg_MODEL)
    if(arg_MODEL MATCHES "/|\\.onnx$")
      cmake_path(ABSOLUTE_PATH arg_MODEL)
      list(APPEND inputs "${arg_MODEL}")
    endif()
    list(APPEND arguments "${arg_MODEL}")
  endif()
  foreach(key DET REC CLS DICT TUNING TARGETS MAX_SIZE MAX_MEMORY)
    string(TOLOWER "--${key}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    string(REPLACE "targets" "target" flag "${flag}")
    foreach(value IN LISTS arg_${key})
      if(key MATCHES "^(DET|REC|CLS|DICT|TUNING)$" OR value MATCHES "\\.json$")
        cmake_path(ABSOLUTE_PATH value)
        list(APPEND inputs "${value}")
      endif()
      list(APPEND arguments "${flag}" "${value}")
    endforeach()
  endforeach()

  cmake_path(GET plan PARENT_PATH folder)
  add_custom_command(
    OUTPUT "${plan}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${program}" compile ${arguments} ${arg_OPTIONS}
            --output "${plan}" --depfile "${plan}.d" --report "${plan}.json"
    DEPENDS "${program}" ${inputs}
    DEPFILE "${plan}.d"
    BYPRODUCTS "${plan}.json"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling the plan ${name}"
    VERBATIM)
endfunction()

function(_ocrc_embed name plan)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.embedded")
  file(CONFIGURE OUTPUT "${folder}/${name}.h" @ONLY CONTENT [[
/* Made by ocrc_add_plan. Give these to ocrc_engine_from_memory. */
#pragma once
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
const void* @symbol@_data(void);
size_t @symbol@_size(void);
#ifdef __cplusplus
}
#endif
]])

  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
    set(source "${folder}/${name}.c")
  else()
    set(language CXX)
    set(source "${folder}/${name}.cpp")
  endif()
  set(method array)
  if(CMAKE_${language}_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC AND NOT APPLE
     AND NOT OCRC_EMBED_AS_ARRAY)
    set(method assembler)
  endif()
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ocrcEmbed.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DPLAN=${plan}" "-DNAME=${name}" "-DMETHOD=${method}"
            "-DOUTPUT=${source}" -P "${script}"
    DEPENDS "${plan}" "${script}"
    COMMENT "Embedding the plan ${name}"
    VERBATIM)
  add_library(${name} STATIC "${source}")
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # Link-time optimisation does not see what the assembler defines.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()

cmake_policy(POP)
