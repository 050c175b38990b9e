# vaultc starts before every command of an agent, and pays for each 64 KiB of code that it touches.
# So the functions that a decision runs go side by side. scripts/order-functions writes their list,
# in which a name that is out of date does no harm.
vaultc_is_static(is_static)
if(NOT is_static)
  return()
endif()

set(start_order ${CMAKE_CURRENT_LIST_DIR}/start_order.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${start_order})
file(STRINGS ${start_order} sections)
list(JOIN sections "\n" sections)
set(script ${PROJECT_BINARY_DIR}/generated/start_order.ld)
file(CONFIGURE OUTPUT ${script}
  CONTENT "SECTIONS { .text.deciding : { *(\n${sections}\n) } } INSERT BEFORE .text;\n")
include(CheckLinkerFlag)
check_linker_flag(CXX -T${script} linker_takes_order)  # gold and mold do not
if(linker_takes_order)
  target_link_options(vaultc PRIVATE -T${script})
  set_property(TARGET vaultc APPEND PROPERTY LINK_DEPENDS ${script})
endif()
