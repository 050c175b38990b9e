vaultc_folder(base VENDOR fmt json utf8proc)
# It alone compiles fmt's implementation, so it must include fmt before anything else does.
set_source_files_properties(format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
