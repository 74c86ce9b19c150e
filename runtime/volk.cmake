# Sets volk_folder to a folder that holds volk.h and volk.c and nothing that could shadow a header.

find_path(OCRC_VOLK_SOURCE volk.c PATHS /usr/include PATH_SUFFIXES volk NO_CMAKE_FIND_ROOT_PATH)
if(OCRC_VOLK_SOURCE)
  # Copied, because /usr/include must not reach a compiler that has a sysroot of its own.
  set(volk_folder "${CMAKE_CURRENT_BINARY_DIR}/volk")
  configure_file("${OCRC_VOLK_SOURCE}/volk.h" "${volk_folder}/volk.h" COPYONLY)
  configure_file("${OCRC_VOLK_SOURCE}/volk.c" "${volk_folder}/volk.c" COPYONLY)
else()
  include(FetchContent)
  FetchContent_Declare(volk
    GIT_REPOSITORY https://github.com/zeux/volk.git
    GIT_TAG vulkan-sdk-1.4.304.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR sources-only) # absent, so volk's own targets stay out of the build
  FetchContent_MakeAvailable(volk)
  set(volk_folder "${volk_SOURCE_DIR}")
endif()
