# Builds the module against an installed ns-3. In an ns-3 source tree, contrib/cognitive-rl builds
# by itself.
cmake_minimum_required(VERSION 4.4)

file(STRINGS contrib/cognitive-rl/core/cognitive-version.h version_line REGEX "VERSION =")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(cognitive-rl VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "An ns-3 module for cognitive radio, with a LibTorch scheduler inside")

option(COGNITIVE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(COGNITIVE_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(COGNITIVE_PYTHON "Build the Python module, as pip does" OFF)
option(COGNITIVE_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra $<$<BOOL:${COGNITIVE_WERROR}>:-Werror>)

# The learners and the solvers are of no use unoptimised, also in a project that names no build type.
add_compile_options($<$<CONFIG:>:-O2>)

include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(contrib/cognitive-rl/cmake/toolchain.cmake)
find_package(ns3 REQUIRED)

# Defines ${libcore} and its like, as an ns-3 tree does. ns-3.43 dropped "lib" from the targets.
foreach(module applications config-store core energy flow-monitor internet lte mobility network
               point-to-point propagation spectrum wifi)
  if(TARGET ns3::${module})
    set(lib${module} ns3::${module})
  else()
    set(lib${module} ns3::lib${module})
  endif()
endforeach()

include(contrib/cognitive-rl/cmake/standalone.cmake)
add_subdirectory(contrib/cognitive-rl)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(contrib/cognitive-rl/examples examples)
endif()
if(COGNITIVE_PYTHON)
  add_subdirectory(python)
endif()
if(COGNITIVE_INSTALL)
  include(contrib/cognitive-rl/cmake/package.cmake)
endif()
if(COGNITIVE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
