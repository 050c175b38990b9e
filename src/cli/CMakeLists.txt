vaultc_folder(cli USES engine lint editor bwrap landlock nftables seatbelt seccomp windows
  EXCLUDE main.cpp allocator.cpp)
target_compile_definitions(vaultc_cli PRIVATE VAULTC_VERSION="${PROJECT_VERSION}")

add_executable(vaultc main.cpp)
target_link_libraries(vaultc PRIVATE vaultc_cli)
set_target_properties(vaultc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Plain -static would make the first exception cost more than a whole decision. The allocator is
# safe only where no shared library can free what it gave.
vaultc_is_static(is_static)
if(is_static)
  target_sources(vaultc PRIVATE allocator.cpp)
  target_link_options(vaultc PRIVATE -static-pie -Wl,--gc-sections)
  # Each start reads all relocations. Packed, they take 2 kB in place of 250, from glibc 2.36 on.
  include(CheckSourceRuns)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie -Wl,--fatal-warnings,-z,pack-relative-relocs)
  check_source_runs(CXX "int zero, *volatile at = &zero; int main() { return *at; }" packs_relocations)
  if(packs_relocations)
    target_link_options(vaultc PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
  # ANTLR's archive would bring in its XPath lexer, which nothing calls, and build that lexer's
  # tables at every start. These are the only references to it.
  foreach(symbol IN ITEMS
      _ZN6antlr44tree5xpath5XPath8evaluateEPNS0_9ParseTreeE
      _ZN6antlr44tree5xpath5XPathC1EPNS_6ParserERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE
      _ZTVN6antlr44tree5xpath5XPathE)
    target_link_options(vaultc PRIVATE LINKER:--wrap=${symbol},--defsym=__wrap_${symbol}=abort)
  endforeach()
endif()
