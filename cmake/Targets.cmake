function(vaultc_use_precompiled_headers target)
  if(NOT VAULTC_PRECOMPILE)
    return()
  endif()
  if(NOT TARGET precompiled)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/precompiled.cpp CONTENT "")
    add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/generated/precompiled.cpp)
    target_precompile_headers(precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
    target_link_libraries(precompiled PRIVATE vendor::fmt vendor::json)
  endif()
  target_precompile_headers(${target} REUSE_FROM precompiled)
endfunction()

# Makes the current folder's sources the library `vaultc_NAME`.
#   USES     the project folders that it may include; tests/e2e/test_layering.py holds it to that
#   VENDOR   third-party libraries from Libraries.cmake
#   EXCLUDE  sources that belong to another target
function(vaultc_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;VENDOR;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
  list(TRANSFORM arg_USES PREPEND vaultc_)
  list(TRANSFORM arg_VENDOR PREPEND vendor::)
  add_library(vaultc_${name} STATIC ${sources})
  target_include_directories(vaultc_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(vaultc_${name} PUBLIC ${arg_USES} ${arg_VENDOR})
  vaultc_use_precompiled_headers(vaultc_${name})
endfunction()

# Makes the current folder's sources the doctest program `unit_NAME`.
function(vaultc_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(TRANSFORM arg_USES PREPEND vaultc_)
  add_executable(unit_${name} ${sources})
  target_link_libraries(unit_${name} PRIVATE unit_support ${arg_USES})
  target_compile_options(unit_${name} PRIVATE -O0 -U_FORTIFY_SOURCE)  # they run once
  vaultc_use_precompiled_headers(unit_${name})
  add_test(NAME unit_${name} COMMAND unit_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(unit_${name} PROPERTIES LABELS unit TIMEOUT 600)
endfunction()

# Makes `target` write constant tables to `generated/FILE`, by running `GENERATOR [INPUT] OUTPUT`.
function(vaultc_tables target file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "GENERATOR;INPUT" "")
  set(output ${PROJECT_BINARY_DIR}/generated/${file})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output}
    COMMAND ${arg_GENERATOR} ${arg_INPUT} ${output}
    DEPENDS ${arg_GENERATOR} ${arg_INPUT}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Writing ${file}")
  add_custom_target(${target} DEPENDS ${output})
endfunction()
