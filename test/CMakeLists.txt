find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 36)

# One program per library. Each test runs in a process of its own, since ns-3 keeps global state.
function(add_test_program name)
  cmake_parse_arguments(ARG "" "" "DIRECTORIES;LIBRARIES" ${ARGN})
  list(TRANSFORM ARG_DIRECTORIES APPEND /*.cc)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_DIRECTORIES})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # The time is in the libraries, and unoptimized tests compile in a third of the time. Their inline
  # functions must then not replace the libraries' copies.
  target_compile_options(${name} PRIVATE -O0 -fvisibility-inlines-hidden)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_test_program(core-tests DIRECTORIES core io model scenario env analysis helper
                 LIBRARIES ${libcognitive-rl} ${liblte} nlohmann_json::nlohmann_json)

# Only `./run harden` links it. Here it is compiled, and so linted.
add_library(parsers-fuzz OBJECT harden/parsers-fuzz.cc)
target_link_libraries(parsers-fuzz PRIVATE ${libcognitive-rl} nlohmann_json::nlohmann_json)

if(TARGET cognitive-rl-agent)
  add_test_program(learn-tests DIRECTORIES learn LIBRARIES cognitive-rl-learn torch_cpu c10)
  target_include_directories(learn-tests PRIVATE ${PROJECT_SOURCE_DIR}/contrib/cognitive-rl)
  target_include_directories(learn-tests SYSTEM PRIVATE
                             $<TARGET_PROPERTY:cognitive-rl-torch,INTERFACE_SYSTEM_INCLUDE_DIRECTORIES>)
  target_compile_definitions(learn-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

  add_test_program(agent-tests DIRECTORIES agent app
                   LIBRARIES cognitive-rl::all ${libconfig-store} nlohmann_json::nlohmann_json)
  target_compile_definitions(agent-tests PRIVATE PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_executable(load-config-store support/load-config-store.cc)
  target_link_libraries(load-config-store PRIVATE ${libcognitive-rl} ${libconfig-store})
  add_dependencies(agent-tests load-config-store cognitive-rl-program cognitive-rl-examples)

  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cc)
  add_executable(cognitive-rl-bench EXCLUDE_FROM_ALL ${bench_sources})
  target_include_directories(cognitive-rl-bench PRIVATE ${PROJECT_SOURCE_DIR}/contrib/cognitive-rl)
  target_link_libraries(cognitive-rl-bench PRIVATE cognitive-rl::all cognitive-rl-onednn ${liblte}
                                                   ${libpoint-to-point} benchmark::benchmark)
endif()
