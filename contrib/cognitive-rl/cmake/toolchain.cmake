# The required toolchain, for the standalone build and for an ns-3 tree.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "cognitive-rl needs CMake 4.4 or later, but this is ${CMAKE_VERSION}")
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "cognitive-rl needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and use a new build directory.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# No source uses C++ modules, and the scan would preprocess each file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
