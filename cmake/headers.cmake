# Gives `target` the named folders of headers, which may be the build machine's in a cross build.
# Only they are copied: all of /usr/include would shadow the headers of the system built for.
function(ocrc_borrow_headers target from)
  if(CMAKE_CROSSCOMPILING)
    set(copies "${CMAKE_CURRENT_BINARY_DIR}/borrowed")
    foreach(name IN LISTS ARGN)
      if(EXISTS "${from}/${name}")
        file(COPY "${from}/${name}" DESTINATION "${copies}" FOLLOW_SYMLINK_CHAIN)
      endif()
    endforeach()
    set(from "${copies}")
  endif()
  target_include_directories(${target} SYSTEM INTERFACE "${from}")
endfunction()
