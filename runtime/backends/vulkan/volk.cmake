# Sets volk_source to the folder of volk as it was published, and volk_folder to that of our copy.
# The copy's globals are renamed, so that a host program may link its own volk or the Vulkan loader.

find_path(OCRC_VOLK_SOURCE volk.c
  HINTS ENV VULKAN_SDK PATHS /usr PATH_SUFFIXES include include/volk Include/Volk
  NO_CMAKE_FIND_ROOT_PATH)
if(OCRC_VOLK_SOURCE)
  set(volk_source "${OCRC_VOLK_SOURCE}")
else()
  include(FetchContent)
  FetchContent_Declare(ocrc_volk
    GIT_REPOSITORY https://github.com/zeux/volk.git
    GIT_TAG vulkan-sdk-1.4.304.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR sources-only) # absent, so volk's own targets stay out of the build
  FetchContent_MakeAvailable(ocrc_volk)
  set(volk_source "${ocrc_volk_SOURCE_DIR}")
endif()

block(PROPAGATE volk_folder)
  file(READ "${volk_source}/volk.h" header)
  string(REGEX MATCHALL " (vk|volk)[A-Z][A-Za-z0-9]*" renames "${header}")
  list(REMOVE_DUPLICATES renames)
  list(TRANSFORM renames REPLACE " (.+)" "#define \\1 ocrc_\\1\n")
  list(JOIN renames "" renames)

  set(volk_folder "${CMAKE_CURRENT_BINARY_DIR}/volk")
  file(CONFIGURE OUTPUT "${volk_folder}/volk.h" CONTENT "@renames@@header@" @ONLY)
  # The runtime only computes, with the core's and KHR's functions. The others are not loaded, since
  # their names and the code for them are over 10 KB.
  file(READ "${volk_source}/volk.c" source)
  set(graphics "Acceleration|Draw|Image|Rays|Render|Swapchain|Video")
  set(vendors "AMD|EXT|HUAWEI|INTEL|NV|QCOM|VALVE")
  string(REGEX REPLACE "(table->)?vk[A-Za-z0-9]*(${graphics}|${vendors})[A-Za-z0-9]* = [^\n]*" ""
    source "${source}")
  file(CONFIGURE OUTPUT "${volk_folder}/volk.c" CONTENT "@source@" @ONLY)
endblock()
