find_package(Threads REQUIRED)
vaultc_folder(gateway USES plan host VENDOR asio)
target_link_libraries(vaultc_gateway PUBLIC Threads::Threads resolv)
