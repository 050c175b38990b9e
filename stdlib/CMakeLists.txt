file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.star)
set(table ${PROJECT_BINARY_DIR}/generated/stdlib/modules.inc)
add_custom_command(OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DTABLE=${table} -P embed.cmake
  DEPENDS ${modules} embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Embedding the standard library")
add_library(vaultc_stdlib INTERFACE ${table})
target_include_directories(vaultc_stdlib SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
