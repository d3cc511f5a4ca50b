# The learners. cognitive-rl::all is the core, with them if LibTorch is installed.

add_library(cognitive-rl-all INTERFACE)
add_library(cognitive-rl::all ALIAS cognitive-rl-all)

option(COGNITIVE_LEARNERS "Build the learners, if LibTorch is installed" ON)
# A LibTorch must get its own Caffe2 and oneDNN, not those of another on this machine.
set(saved_prefix_path ${CMAKE_PREFIX_PATH})
if(Torch_DIR MATCHES "^(.*)/share/cmake/Torch/?$")
  list(PREPEND CMAKE_PREFIX_PATH ${CMAKE_MATCH_1})
endif()
if(COGNITIVE_LEARNERS)
  find_package(Torch QUIET)
endif()
if(NOT Torch_FOUND)
  message(STATUS "cognitive-rl: no LibTorch (Debian: libtorch-dev), so the learners are off: "
                 "learned, ppo, cnq, cndqn, cnddqn, hsac and its variants, and --policy")
  return()
endif()
if(TORCH_CXX_FLAGS MATCHES "_GLIBCXX_USE_CXX11_ABI=0")
  message(FATAL_ERROR "cognitive-rl: the LibTorch in ${Torch_DIR} has the old C++ ABI, and cannot be "
                      "linked with ns-3. Use Debian's, conda-forge's or a cxx11-abi build.")
endif()
if(Torch_VERSION VERSION_LESS 1.13)
  message(FATAL_ERROR "cognitive-rl needs LibTorch 1.13 or later, but ${Torch_DIR} has ${Torch_VERSION}")
endif()
message(STATUS "cognitive-rl: the learners use LibTorch ${Torch_VERSION}")

file(GLOB learn_sources CONFIGURE_DEPENDS learn/*.cc)
file(GLOB agent_sources CONFIGURE_DEPENDS agent/*.cc)
file(GLOB learning_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     learn/cognitive-*.h agent/*.h)
# Only the headers with "torch" in their name include LibTorch's.
set(torch_headers ${learning_headers})
list(FILTER torch_headers INCLUDE REGEX "/cognitive-torch-")
list(REMOVE_ITEM learning_headers ${torch_headers})
cognitive_publish_headers(cognitive-rl-agent ${learning_headers})
cognitive_publish_headers(cognitive-rl-torch ${torch_headers})

if(COGNITIVE_TESTS)
  # Outside this directory, the bare names would link whichever LibTorch the system has.
  set_target_properties(torch_cpu c10 PROPERTIES IMPORTED_GLOBAL ON)
endif()

# A target of its own, which builds without ns-3.
add_library(cognitive-rl-learn SHARED ${learn_sources})
find_package(LibArchive REQUIRED)
target_link_libraries(cognitive-rl-learn PRIVATE torch torch_cpu LibArchive::LibArchive
                                                 ${CMAKE_DL_LIBS})
# Lets the loops in kernels.cc vectorize, also in a debug build of ns-3. No result changes.
target_compile_options(cognitive-rl-learn PRIVATE -O3)

find_library(COGNITIVE_DNNL_LIBRARY dnnl)
find_path(COGNITIVE_DNNL_INCLUDE dnnl.h)
set(CMAKE_PREFIX_PATH ${saved_prefix_path})
option(COGNITIVE_ONEDNN "Multiply matrices through oneDNN, if it is installed" ON)
add_library(cognitive-rl-onednn INTERFACE)
if(COGNITIVE_ONEDNN AND COGNITIVE_DNNL_LIBRARY AND COGNITIVE_DNNL_INCLUDE)
  target_compile_definitions(cognitive-rl-onednn INTERFACE COGNITIVE_ONEDNN)
  target_include_directories(cognitive-rl-onednn SYSTEM INTERFACE ${COGNITIVE_DNNL_INCLUDE})
  target_link_libraries(cognitive-rl-onednn INTERFACE ${COGNITIVE_DNNL_LIBRARY})
endif()
target_link_libraries(cognitive-rl-learn PRIVATE $<BUILD_INTERFACE:cognitive-rl-onednn>)

add_library(cognitive-rl-agent SHARED ${agent_sources})
add_library(cognitive-rl::agent ALIAS cognitive-rl-agent)
target_link_libraries(cognitive-rl-agent PUBLIC cognitive-rl-learn)

# Its schedulers register themselves, so the linker must keep it though no symbol is named.
target_link_libraries(cognitive-rl-all INTERFACE cognitive-rl-agent)
target_link_options(cognitive-rl-all INTERFACE
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:cognitive-rl::agent>,--pop-state")

# For programs with their own torch::nn::Module. It names this LibTorch by path: imported targets are
# local to this directory, and a program must not load a second LibTorch.
add_library(cognitive-rl-torch INTERFACE)
add_library(cognitive-rl::torch ALIAS cognitive-rl-torch)
set(torch_libraries "")
# conda-forge's TORCH_INCLUDE_DIRS lacks the directory of ATen, which the targets have.
set(torch_includes ${TORCH_INCLUDE_DIRS})
foreach(library torch torch_cpu c10 glog::glog)
  if(TARGET ${library})
    get_target_property(location ${library} LOCATION)
    get_target_property(definitions ${library} INTERFACE_COMPILE_DEFINITIONS)
    get_property(includes TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(APPEND torch_libraries ${location})
    list(APPEND torch_includes ${includes})
    if(definitions)
      target_compile_definitions(cognitive-rl-torch INTERFACE ${definitions})
    endif()
  endif()
endforeach()
target_link_libraries(cognitive-rl-torch INTERFACE cognitive-rl-all ${torch_libraries})
list(REMOVE_ITEM torch_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
# ./run may install LibTorch into build/. CMake exports such a path only as a generator expression.
list(TRANSFORM torch_includes REPLACE ".+" "$<1:\\0>")
target_include_directories(cognitive-rl-torch SYSTEM INTERFACE ${torch_includes})
