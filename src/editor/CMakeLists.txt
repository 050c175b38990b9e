vaultc_folder(editor USES engine lint)
target_compile_definitions(vaultc_editor PRIVATE VAULTC_VERSION="${PROJECT_VERSION}")

# One string, and so nothing for the loader to relocate at each start.
file(READ builtins.star help)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtins.star)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/stdlib/builtins.inc
  CONTENT "R\"star(@help@)star\"\n" @ONLY)
