file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.star)
set(table ${PROJECT_BINARY_DIR}/generated/stdlib/modules.inc)
add_custom_command(OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DTABLE=${table} -P embed.cmake
  DEPENDS ${modules} embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Embedding the standard library")
add_library(vaultc_stdlib INTERFACE ${table})
target_include_directories(vaultc_stdlib SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)

add_executable(compile_programs compile_programs.cpp)
target_link_libraries(compile_programs PRIVATE vaultc_parser vaultc_eval)
vaultc_tables(program_tables stdlib/programs.inc
  GENERATOR compile_programs INPUT private/programs.star)

add_executable(compile_modules compile_modules.cpp)
target_link_libraries(compile_modules PRIVATE vaultc_parser vaultc_stdlib)
vaultc_tables(tree_tables stdlib/trees.inc GENERATOR compile_modules)
