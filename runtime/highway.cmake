# Only Highway's headers are used, so nothing more is linked, and a cross build can take them from
# the host.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_HIGHWAY_INCLUDE hwy/contrib/math/fast_math-inl.h # only in 1.4 and later
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH)
if(OCRC_HIGHWAY_INCLUDE)
  set(highway_source "${OCRC_HIGHWAY_INCLUDE}")
else()
  include(FetchContent)
  FetchContent_Declare(ocrc_highway
    GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG 1.4.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR headers-only) # absent, so Highway's own targets stay out of the build
  FetchContent_MakeAvailable(ocrc_highway)
  set(highway_source "${ocrc_highway_SOURCE_DIR}")
endif()
ocrc_borrow_headers(ocrc_runtime_headers "${highway_source}" hwy)
