# Every library waits for check_includes.cmake, so an include that points the wrong way stops the
# build. The check runs again whenever a source changes.
set(patterns)
foreach(folder bindings/javascript bindings/python compiler runtime schemas sdk tools)
  list(APPEND patterns ${folder}/*.cpp ${folder}/*.h)
endforeach()
file(GLOB_RECURSE layered_sources CONFIGURE_DEPENDS ${patterns})
set(check ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)
add_custom_command(
  OUTPUT includes.checked
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check}
  COMMAND ${CMAKE_COMMAND} -E touch includes.checked
  DEPENDS ${check} ${layered_sources}
  COMMENT "Checking the direction of includes"
  VERBATIM)
add_custom_target(ocrc_layers DEPENDS includes.checked)
foreach(library ocrc_runtime ocrc_compiler)
  if(TARGET ${library})
    add_dependencies(${library} ocrc_layers)
  endif()
endforeach()
