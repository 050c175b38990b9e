cmake_minimum_required(VERSION 3.25)
project(vaultc VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "One policy for which commands run and what they may touch")

option(VAULTC_TESTS "Build the tests" ON)
option(VAULTC_SANITIZE "Build with ASan and UBSan; with Clang, the fuzzers too" OFF)
option(VAULTC_WERROR "Treat warnings as errors" OFF)
if(APPLE)
  set(native_system macos)
else()
  set(native_system linux)
endif()
set(VAULTC_SYSTEM ${native_system} CACHE STRING "Which executor `run` uses: linux or macos")

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Targets.cmake)

file(GLOB folders CONFIGURE_DEPENDS grammar/CMakeLists.txt stdlib/CMakeLists.txt
  src/*/CMakeLists.txt src/backends/*/CMakeLists.txt src/exec/*/CMakeLists.txt fuzz/CMakeLists.txt)
if(VAULTC_TESTS)
  enable_testing()
endif()
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(VAULTC_TESTS)
  add_subdirectory(tests)
endif()
