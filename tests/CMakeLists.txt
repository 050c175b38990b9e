file(GLOB folders CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

find_program(VAULTC_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REGEX REPLACE "^test_" "e2e_" name ${name})
  add_test(NAME ${name} COMMAND ${VAULTC_PYTHON} -B ${script})
  set_tests_properties(${name} PROPERTIES
    LABELS e2e TIMEOUT 600 ENVIRONMENT VAULTC=${PROJECT_BINARY_DIR}/vaultc)
endforeach()

if(DEFINED ENV{VAULTC_CONDA})
  # There is no tarball of a program that loads the environment's libraries.
  set_tests_properties(e2e_package PROPERTIES DISABLED TRUE)
endif()

if(VAULTC_SANITIZE AND VAULTC_SYSTEM STREQUAL linux)
  add_subdirectory(macos)
endif()
