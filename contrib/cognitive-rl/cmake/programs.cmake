# The programs, and the learners' link to the core.

target_compile_features(${libcognitive-rl} PUBLIC cxx_std_23)
target_link_libraries(cognitive-rl-all INTERFACE ${libcognitive-rl})
if(TARGET cognitive-rl-agent)
  target_link_libraries(cognitive-rl-agent PUBLIC ${libcognitive-rl})
endif()

if(COGNITIVE_STANDALONE)
  add_executable(cognitive-rl-program app/main.cc)
  set_target_properties(cognitive-rl-program PROPERTIES OUTPUT_NAME cognitive-rl)
  # It loads the learners only when a run needs them.
  target_link_libraries(cognitive-rl-program PRIVATE ${libcognitive-rl})
  if(TARGET cognitive-rl-agent)
    add_dependencies(cognitive-rl-program cognitive-rl-agent)
    target_compile_definitions(cognitive-rl-program PRIVATE COGNITIVE_LEARNERS)
  endif()
else()
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL cognitive_disable_precompiled_headers ${CMAKE_SOURCE_DIR})
  target_compile_options(${libcognitive-rl} INTERFACE ${COGNITIVE_WARNING_OPTIONS})
  cognitive_add_tree_program(cognitive-rl-program app/main.cc)
  # Campaign managers such as SEM want a program per scenario.
  foreach(name slicing swipt cell multicell access queue)
    cognitive_add_tree_program(cognitive-rl-${name} app/main.cc COGNITIVE_COMMAND="${name}")
  endforeach()
endif()
