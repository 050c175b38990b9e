# Beside environment.yml, scripts/setup installs only the commonest programs. ctest lists a test
# that drives a missing one as not run.
function(vaultc_test_needs test)
  foreach(program IN LISTS ARGN)
    find_program(${program}_for_tests ${program} PATHS /usr/bin /usr/sbin NO_DEFAULT_PATH NO_CACHE)
    if(NOT ${program}_for_tests)
      message(NOTICE "${test} will not run, since ${program} is not installed.")
      set_tests_properties(${test} PROPERTIES DISABLED TRUE)
      return()
    endif()
  endforeach()
endfunction()

vaultc_test_needs(e2e_credential_clients cargo gh go npm pip3 wget)
vaultc_test_needs(e2e_neovim nvim)
vaultc_test_needs(e2e_network dig dnsmasq nft npm sshd)
vaultc_test_needs(e2e_tools chromium gdb gpg npm pre-commit strace)

# There are no packages of a program that loads the environment's libraries.
set_tests_properties(e2e_package PROPERTIES DISABLED TRUE)
