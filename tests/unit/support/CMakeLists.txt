add_library(unit_support STATIC doctest_main.cpp golden.cpp scratch_folder.cpp)
target_include_directories(unit_support PUBLIC ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(unit_support PUBLIC vaultc_host vendor::doctest)
target_compile_definitions(unit_support PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)
set_target_properties(unit_support PROPERTIES UNITY_BUILD OFF)
