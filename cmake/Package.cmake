include(GNUInstallDirs)

# The program describes itself, so its manual page and completions cannot go stale.
set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share})
add_custom_command(OUTPUT ${share}/vaultc.1 ${share}/vaultc ${share}/_vaultc ${share}/vaultc.fish
  COMMAND vaultc help --man > ${share}/vaultc.1
  COMMAND vaultc help --completions bash > ${share}/vaultc
  COMMAND vaultc help --completions zsh > ${share}/_vaultc
  COMMAND vaultc help --completions fish > ${share}/vaultc.fish
  DEPENDS vaultc
  COMMENT "Writing the manual page and the completions")
add_custom_target(manual ALL DEPENDS ${share}/vaultc.1)

install(TARGETS vaultc)
if(TARGET vault-gateway)
  install(TARGETS vault-gateway)
endif()
install(FILES ${share}/vaultc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${share}/vaultc DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${share}/_vaultc DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${share}/vaultc.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(DIRECTORY packaging/apparmor DESTINATION ${CMAKE_INSTALL_DATADIR}/vaultc)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE packaging/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The notices of what is linked in, as the packages that it came from state them.
set(packages libantlr4-runtime-dev libasio-dev libc6-dev libfmt-dev libre2-dev libseccomp-dev
  libstdc++6 libtomlplusplus-dev libutf8proc-dev nlohmann-json3-dev)
list(APPEND packages libboost-dev libsodium-dev libzstd-dev)
if(re2_needs_abseil)
  list(APPEND packages libabsl-dev)
endif()
foreach(package IN LISTS packages)
  set(notice /usr/share/doc/${package}/copyright)
  if(EXISTS ${notice})
    file(REAL_PATH ${notice} notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package})
  endif()
endforeach()
install(FILES /usr/share/common-licenses/LGPL-2.1
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)

# A tarball cannot declare what it needs, so only a static program gets one.
get_property(shared GLOBAL PROPERTY vaultc_shared_libraries)
set(CPACK_GENERATOR DEB)
if(NOT shared)
  list(APPEND CPACK_GENERATOR TGZ)
elseif(VAULTC_SYSTEM STREQUAL linux AND NOT VAULTC_SANITIZE)
  list(FILTER shared EXCLUDE REGEX "^absl_")  # dozens, which come with RE2
  list(JOIN shared ", " shared)
  message(NOTICE "There is no static archive of: ${shared}. So vaultc will load shared libraries "
    "and start more slowly, and cpack will make no tarball.")
endif()
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_CONTACT "The vaultc project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS bubblewrap)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)  # declares each shared library; needs dpkg-dev
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
include(CPack)
