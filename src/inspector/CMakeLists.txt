if(NOT VAULTC_SYSTEM STREQUAL linux)
  return()
endif()
vaultc_folder(inspector USES gateway exec VENDOR openssl seccomp EXCLUDE main.cpp)

# Unlike vaultc it loads the system's OpenSSL, and so gets that library's security updates.
add_executable(vault-gateway main.cpp)
target_link_libraries(vault-gateway PRIVATE vaultc_inspector)
target_link_options(vault-gateway PRIVATE LINKER:--gc-sections,-z,relro,-z,now)
if(NOT VAULTC_SANITIZE)
  target_link_options(vault-gateway PRIVATE -pie -static-libstdc++ -static-libgcc)
endif()
set_target_properties(vault-gateway PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(vaultc vault-gateway)
