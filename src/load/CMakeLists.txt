vaultc_folder(load USES parser eval judge host stdlib VENDOR toml)
# toml++ is slow to compile, and the rest of this folder need not wait for it.
set_source_files_properties(settings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
