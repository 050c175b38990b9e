vaultc_folder(programs USES policy shell stdlib)
add_dependencies(vaultc_programs program_tables)
