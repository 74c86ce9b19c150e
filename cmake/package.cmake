# Installs the runtime, with what CMake and pkg-config need to find it wherever the tree is moved.
include(CMakePackageConfigHelpers)

# What a C program has to add, to link the static library. MSVC's objects name their own.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM cxx_libraries REPLACE "^.*/lib([^/]+)\\.a$" "\\1") # a static one comes as a path
list(FILTER cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+(_shared|_static|abi)?|m)$")
list(REMOVE_DUPLICATES cxx_libraries)
foreach(library IN LISTS cxx_libraries)
  target_link_libraries(ocrc_runtime INTERFACE "$<INSTALL_INTERFACE:$<$<LINK_LANGUAGE:C>:${library}>>")
endforeach()

set(package "${CMAKE_CURRENT_BINARY_DIR}/package")
set(cmake_destination "${CMAKE_INSTALL_LIBDIR}/cmake/ocrc")
install(TARGETS ocrc_runtime ocrc_shared EXPORT ocrc
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/include/ TYPE INCLUDE)
install(EXPORT ocrc NAMESPACE ocrc:: FILE ocrcTargets.cmake DESTINATION "${cmake_destination}")
write_basic_package_version_file("${package}/ocrcConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
configure_package_config_file(cmake/ocrcConfig.cmake.in "${package}/ocrcConfig.cmake"
  INSTALL_DESTINATION "${cmake_destination}" PATH_VARS CMAKE_INSTALL_BINDIR)
install(FILES "${package}/ocrcConfig.cmake" "${package}/ocrcConfigVersion.cmake"
  cmake/ocrcEmbed.cmake cmake/ocrcPlans.cmake DESTINATION "${cmake_destination}")

function(ocrc_install_pkg_config name)
  set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH to_include "${folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(TRANSFORM ARGN PREPEND -l REGEX "^[^-]")
  list(JOIN ARGN " " libraries)
  configure_file(cmake/ocrc.pc.in "${package}/${name}.pc" @ONLY)
  install(FILES "${package}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

ocrc_install_pkg_config(ocrc ocrc)
if(UNIX)
  set(threads -pthread)
endif()
ocrc_install_pkg_config(ocrc-static ocrc_runtime ${cxx_libraries} ${CMAKE_DL_LIBS} ${threads})
