vaultc_folder(parser USES lexer ast)
target_link_libraries(vaultc_parser PRIVATE generated_parser)
