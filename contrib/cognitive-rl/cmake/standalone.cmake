# An installed ns-3 has no build_lib. This does the part of it that the module uses.
function(build_lib)
  cmake_parse_arguments(ARG "" LIBNAME "SOURCE_FILES;HEADER_FILES;LIBRARIES_TO_LINK" ${ARGN})
  set(target lib${ARG_LIBNAME})
  add_library(${target} SHARED ${ARG_SOURCE_FILES})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${ARG_LIBNAME})
  target_link_libraries(${target} PUBLIC ${ARG_LIBRARIES_TO_LINK})
  target_include_directories(${target} PUBLIC ${COGNITIVE_INCLUDE_DIR})
  cognitive_publish_headers(${ARG_LIBNAME} ${ARG_HEADER_FILES})
  set(lib${ARG_LIBNAME} ${target} CACHE INTERNAL "")
endfunction()

set(COGNITIVE_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
set(COGNITIVE_STANDALONE ON)
