file(GLOB_RECURSE document_sources CONFIGURE_DEPENDS *.cpp)
target_sources(ocrc_sdk PRIVATE ${document_sources})
