# Every script in this directory becomes a program: ./run example NAME, or in an ns-3 tree
# ./ns3 run cognitive-NAME.
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cc)
if(NOT TARGET cognitive-rl-agent)
  list(REMOVE_ITEM scripts own-features.cc own-network.cc)
endif()

add_custom_target(cognitive-rl-examples)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WLE)
  if(COGNITIVE_STANDALONE)
    add_executable(${name} ${script})
    target_link_libraries(${name} PRIVATE cognitive-rl::all)
  else()
    set(name cognitive-${name})
    cognitive_add_tree_program(${name} ${script})
  endif()
  if(script STREQUAL own-network.cc)
    # A tree links its programs without a keyword, and the two forms cannot be mixed.
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES cognitive-rl::torch)
  endif()
  add_dependencies(cognitive-rl-examples ${name})
endforeach()
