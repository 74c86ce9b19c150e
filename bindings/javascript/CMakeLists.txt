# The npm package's code, in npm/ of the build folder. An engine refuses a whole module that holds an
# instruction which it lacks, so there is one module without relaxed SIMD and one with it.
set(package ${PROJECT_BINARY_DIR}/npm)

function(add_module name)
  add_executable(ocrc_${name} module.cpp ${ARGN})
  set_target_properties(ocrc_${name} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .js RUNTIME_OUTPUT_DIRECTORY ${package}/wasm)
  target_compile_options(ocrc_${name} PRIVATE -fno-exceptions -fno-rtti)
  target_link_libraries(ocrc_${name} PRIVATE ocrc::runtime)
  target_link_options(ocrc_${name} PRIVATE
    -O3 -fno-exceptions --no-entry -Wno-pthreads-mem-growth -Wno-version-check
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker,node -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sEXPORTED_FUNCTIONS=_malloc,_free,_ocrc_error_message -sEXPORTED_RUNTIME_METHODS=UTF8ToString
    -sINCOMING_MODULE_JS_API=wasmMemory
    # Merged into their callers, inner loops would lose registers, and be compiled well only later.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
    # engine.js makes the memory, within these.
    -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=2GB -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
    # A thread cannot start while its maker computes, so all start first, and any more are refused.
    -sPTHREAD_POOL_SIZE=Module.helpers -sPTHREAD_POOL_SIZE_STRICT=2)
  # webpack would merge the two modules' threads if they had one name.
  add_custom_command(TARGET ocrc_${name} POST_BUILD VERBATIM
    COMMAND sed -i "s/name:\"em-pthread/&-${name}/" $<TARGET_FILE:ocrc_${name}>)
endfunction()

add_module(simd)
# The linker takes these in place of the library's own list of instruction sets and its kernels.
get_target_property(relaxed_objects ocrc_relaxed_sets KERNEL_OBJECTS)
add_module(relaxed $<TARGET_OBJECTS:ocrc_relaxed_sets> ${relaxed_objects})

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.js)
foreach(script IN LISTS scripts)
  configure_file(${script} ${package}/${script} COPYONLY)
endforeach()
file(READ package.json manifest)
string(JSON manifest SET "${manifest}" version "\"${PROJECT_VERSION}\"")
file(WRITE ${package}/package.json "${manifest}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
