# The core, which never links LibTorch. cmake/learning.cmake adds the second library on top.

include(cmake/toolchain.cmake)

if(COGNITIVE_STANDALONE)
  set(ns3_version ${ns3_VERSION})
else()
  set(ns3_version ${NS3_VER})
  set(COGNITIVE_INCLUDE_DIR ${CMAKE_OUTPUT_DIRECTORY}/include)
endif()

# ns-3's headers cost more to parse than our files do, so several files share one compiler run.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)

# A tree takes each variable in this file whose name starts with "lib" for a module that ours needs.
include(cmake/functions.cmake)

find_package(Boost 1.70 QUIET CONFIG)
find_package(nlohmann_json 3.9 QUIET)
find_library(COGNITIVE_CSV_LIBRARY csv)
find_package(LibArchive 3.4 QUIET)
if(NOT (Boost_FOUND AND nlohmann_json_FOUND AND COGNITIVE_CSV_LIBRARY AND LibArchive_FOUND))
  message(FATAL_ERROR "cognitive-rl needs Boost's headers, nlohmann-json, libcsv and libarchive "
                      "(Debian: libboost-dev nlohmann-json3-dev libcsv-dev libarchive-dev)")
endif()
include_directories(SYSTEM ${Boost_INCLUDE_DIRS} ${LibArchive_INCLUDE_DIRS}
                    $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
add_compile_definitions(COGNITIVE_NS3_VERSION="${ns3_version}")

set(directories core io model analysis scenario env helper app)
list(TRANSFORM directories APPEND /cognitive-*.cc OUTPUT_VARIABLE source_patterns)
list(TRANSFORM directories APPEND /cognitive-*.h OUTPUT_VARIABLE header_patterns)
file(GLOB_RECURSE core_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${source_patterns})
file(GLOB_RECURSE core_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${header_patterns})

# Commands and reports are not on a hot path, and compile in two thirds of the time at -O1.
set(cold_sources ${core_sources})
list(FILTER cold_sources INCLUDE REGEX "^app/|^analysis/.*(report|plots?|comparison|results)\\.cc$")
list(FILTER cold_sources EXCLUDE REGEX "queue-run")
list(REMOVE_ITEM core_sources ${cold_sources})
list(TRANSFORM cold_sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n")
list(JOIN cold_sources "" cold_includes)
set(cold_unit ${CMAKE_CURRENT_BINARY_DIR}/cold-sources.cc)
file(CONFIGURE OUTPUT ${cold_unit} CONTENT "${cold_includes}")
set_source_files_properties(${cold_unit} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
                                                    SKIP_UNITY_BUILD_INCLUSION ON)
list(APPEND core_sources ${cold_unit})

# GCC reports a false mismatch within std::generator's allocator.
set(COGNITIVE_WARNING_OPTIONS -Wno-mismatched-new-delete)
if(NOT COGNITIVE_STANDALONE)
  # For ns-3.37's Singleton, which is not a system header in a tree.
  list(APPEND COGNITIVE_WARNING_OPTIONS -Wno-template-id-cdtor)
endif()
add_compile_options(${COGNITIVE_WARNING_OPTIONS})
# Otherwise GCC inlines no exported function, and calls each through the procedure linkage table.
add_compile_options(-fno-semantic-interposition)
# These let loops vectorize and conditions compile without branches. No result changes.
add_compile_options(-fno-math-errno -fno-trapping-math)

# Before build_lib, which in a tree adds the examples.
include(cmake/learning.cmake)

build_lib(
  LIBNAME cognitive-rl
  SOURCE_FILES ${core_sources}
  HEADER_FILES ${core_headers}
  LIBRARIES_TO_LINK
    ${libapplications}
    ${libcore}
    ${libenergy}
    ${libflow-monitor}
    ${libinternet}
    ${libmobility}
    ${libnetwork}
    ${libpoint-to-point}
    ${libpropagation}
    ${libspectrum}
    ${COGNITIVE_CSV_LIBRARY}
    ${LibArchive_LIBRARIES}
    ${CMAKE_DL_LIBS}
  TEST_SOURCES test/cognitive-rl-test-suite.cc
)

include(cmake/programs.cmake)
