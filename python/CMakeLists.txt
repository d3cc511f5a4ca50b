find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS native.cc native-parallel.cc)
target_link_libraries(_native PRIVATE cognitive-rl::core)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS _native libcognitive-rl LIBRARY DESTINATION cognitive_rl COMPONENT python EXCLUDE_FROM_ALL)
