# cmake --install, find_package(cognitive-rl) and the Debian package.

set(targets libcognitive-rl cognitive-rl-all)
set_target_properties(libcognitive-rl PROPERTIES EXPORT_NAME core)
if(TARGET cognitive-rl-agent)
  list(APPEND targets cognitive-rl-agent cognitive-rl-learn cognitive-rl-torch)
endif()
foreach(target ${targets})
  if(target MATCHES "^cognitive-rl-(.*)")
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${CMAKE_MATCH_1})
  endif()
endforeach()
install(TARGETS ${targets} EXPORT cognitive-rl-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS cognitive-rl-program)
# Debian 12's runtime libraries are older than GCC 16's, so the program gets its own copies.
set(runtime_directory ${CMAKE_INSTALL_LIBDIR}/cognitive-rl)
set_property(TARGET cognitive-rl-program APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${runtime_directory})
foreach(name libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} path)
  if(NOT path MATCHES "^(/usr)?/lib")
    install(FILES ${path} DESTINATION ${runtime_directory} RENAME ${name})
  endif()
endforeach()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY doc DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cognitive-rl)
install(EXPORT cognitive-rl-targets NAMESPACE cognitive-rl:: DESTINATION ${config_dir})
file(CONFIGURE OUTPUT cognitive-rl-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(ns3)
include(${CMAKE_CURRENT_LIST_DIR}/cognitive-rl-targets.cmake)
]])
include(CMakePackageConfigHelpers)
write_basic_package_version_file(cognitive-rl-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cognitive-rl-config.cmake
              ${PROJECT_BINARY_DIR}/cognitive-rl-config-version.cmake DESTINATION ${config_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cognitive-rl developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
# What building a scenario of one's own needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libns3-dev, ns3, libgsl-dev, libsqlite3-dev, \
libxml2-dev, libboost-dev, nlohmann-json3-dev, libcsv-dev, libarchive-dev, libtorch-dev")
include(CPack)
