# Makes headers includable as "ns3/NAME.h", and all of them as "ns3/LIBRARY-module.h".
function(cognitive_publish_headers library)
  set(includes "")
  foreach(header ${ARGN})
    cmake_path(GET header FILENAME name)
    file(REAL_PATH ${header} source)
    file(MAKE_DIRECTORY ${COGNITIVE_INCLUDE_DIR}/ns3)
    file(REAL_PATH ${COGNITIVE_INCLUDE_DIR}/ns3 destination)
    # A relative path lets a compiler cache share objects between checkouts.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${destination})
    file(CONFIGURE OUTPUT ${destination}/${name} CONTENT "#include \"${source}\"\n")
    string(APPEND includes "#include \"ns3/${name}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${COGNITIVE_INCLUDE_DIR}/ns3/${library}-module.h CONTENT "${includes}")
  if(COGNITIVE_INSTALL)
    install(FILES ${ARGN} ${COGNITIVE_INCLUDE_DIR}/ns3/${library}-module.h
            DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ns3)
  endif()
endfunction()

# build_lib_example would silently skip a program that names the learners' target.
function(cognitive_add_tree_program name source)
  file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  build_exec(
    EXECNAME ${name}
    SOURCE_FILES ${source}
    LIBRARIES_TO_LINK cognitive-rl::all
    EXECUTABLE_DIRECTORY_PATH ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${directory}/
    DEFINITIONS ${ARGN}
  )
endfunction()

# A tree precompiles its headers in its own C++ standard, which GCC rejects in a C++23 source. That
# concerns our targets, and those that link ours, such as the scripts in scratch/.
function(cognitive_disable_precompiled_headers directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(linked ${target} LINK_LIBRARIES)
    if("${target};${linked}" MATCHES "cognitive-rl")
      set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
      # A script loads the learners at run time, so building it builds them.
      get_target_property(type ${target} TYPE)
      if(type STREQUAL EXECUTABLE AND TARGET cognitive-rl-agent)
        add_dependencies(${target} cognitive-rl-agent)
      endif()
    endif()
  endforeach()
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory ${subdirectories})
    cognitive_disable_precompiled_headers(${subdirectory})
  endforeach()
endfunction()
