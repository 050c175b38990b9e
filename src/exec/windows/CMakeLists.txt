# vault-exec.exe stands alone: all that it shares with vaultc is the format of a `windows` plan.
if(NOT WIN32)
  return()
endif()

# The host's other headers must stay out of a cross build, so this one library is linked in.
find_path(JSON_HEADERS json.hpp PATH_SUFFIXES nlohmann PATHS /usr/include REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/vendor)
file(CREATE_LINK ${JSON_HEADERS} ${PROJECT_BINARY_DIR}/vendor/nlohmann SYMBOLIC)

vaultc_folder(windows_exec EXCLUDE main.cpp)
target_include_directories(vaultc_windows_exec SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/vendor)
target_compile_definitions(vaultc_windows_exec PUBLIC
  UNICODE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 NTDDI_VERSION=0x0A000006)
target_link_libraries(vaultc_windows_exec PUBLIC bcrypt ole32 oleaut32 shlwapi uuid)
target_link_options(vaultc_windows_exec PUBLIC -municode -static -s -Wl,--gc-sections)

add_executable(vault-exec main.cpp)
target_link_libraries(vault-exec PRIVATE vaultc_windows_exec)
set_target_properties(vault-exec PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
