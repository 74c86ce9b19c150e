file(GLOB service_sources CONFIGURE_DEPENDS *.cpp)
target_sources(ocrc_tools PRIVATE ${service_sources})

# The files that the server gives out, as rows of a table in http/assets.cpp.
set(assets)
function(add_asset path media_type file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} content)
  set(assets "${assets}{\"${path}\", \"${media_type}; charset=utf-8\", R\"asset(${content})asset\"},\n"
    PARENT_SCOPE)
endfunction()
add_asset(/ text/html page/index.html)
add_asset(/page.css text/css page/page.css)
add_asset(/page.js text/javascript page/page.js)
add_asset(/sheet.js text/javascript page/sheet.js)
add_asset(/document.js text/javascript page/document.js)
add_asset(/client.js text/javascript page/client.js)
add_asset(/icon.svg image/svg+xml page/icon.svg)
file(CONFIGURE OUTPUT generated/assets.inc CONTENT "@assets@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.yaml)
file(READ openapi.yaml openapi)
file(CONFIGURE OUTPUT generated/openapi.inc CONTENT "R\"asset(@openapi@)asset\"" @ONLY)

# The header alone: the library's CMake package would bring in TLS and compression.
find_path(OCRC_HTTPLIB_INCLUDE httplib.h REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(prometheus-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(simdutf REQUIRED)

file(GLOB http_sources CONFIGURE_DEPENDS http/*.cpp)
add_module(ocrc_http ${http_sources})
target_include_directories(ocrc_http SYSTEM PRIVATE ${OCRC_HTTPLIB_INCLUDE})
target_include_directories(ocrc_http PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(ocrc_http PRIVATE OCRC_VERSION="${PROJECT_VERSION}"
  CPPHTTPLIB_LISTEN_BACKLOG=SOMAXCONN CPPHTTPLIB_RECV_BUFSIZ=65536UL)
target_link_libraries(ocrc_http
  PRIVATE OpenSSL::Crypto prometheus-cpp::core simdjson::simdjson simdutf::simdutf)
set_target_properties(ocrc_http PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
set_property(SOURCE ../commands/serve.cpp TARGET_DIRECTORY ocrc_tools
  PROPERTY COMPILE_DEFINITIONS OCRC_HTTP_MODULE="$<TARGET_FILE_NAME:ocrc_http>")
