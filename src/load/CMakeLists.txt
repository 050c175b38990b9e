vaultc_folder(load USES parser eval judge host stdlib VENDOR toml
  EXCLUDE base_profile.cpp compile_base_profile.cpp)
add_dependencies(vaultc_load tree_tables)
# toml++ is slow to compile, and the rest of this folder need not wait for it.
set_source_files_properties(settings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The base profile is evaluated at build time, by this folder's own loader. So its tables are a
# library apart, which comes with `vaultc_load` for every program but the one that writes them.
add_executable(compile_base_profile compile_base_profile.cpp)
get_target_property(load_uses vaultc_load LINK_LIBRARIES)
target_link_libraries(compile_base_profile PRIVATE $<TARGET_FILE:vaultc_load> ${load_uses})
add_dependencies(compile_base_profile vaultc_load)
vaultc_tables(base_tables stdlib/base.inc GENERATOR compile_base_profile)

add_library(vaultc_base_profile STATIC base_profile.cpp)
add_dependencies(vaultc_base_profile base_tables)
target_link_libraries(vaultc_base_profile PRIVATE ${load_uses})
target_link_libraries(vaultc_load INTERFACE vaultc_base_profile)
