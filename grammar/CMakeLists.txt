find_program(ANTLR_TOOL NAMES antlr4 antlr REQUIRED)
find_path(ANTLR_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)
if(NOT ANTLR_LIBRARY MATCHES "\\.a$")
  set_property(GLOBAL APPEND PROPERTY vaultc_shared_libraries antlr4-runtime)
endif()

# Generated code changed shape in 4.10; on either side of that, only equal versions are known to
# agree, except that Debian's 4.7 tool suits its 4.9 runtime.
execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+" tool_version "${banner}")
set(runtime_version 4.9)  # or older: Version.h came with 4.10
if(EXISTS ${ANTLR_INCLUDE}/Version.h)
  file(STRINGS ${ANTLR_INCLUDE}/Version.h minor REGEX "define ANTLRCPP_VERSION_MINOR")
  string(REGEX REPLACE ".* " "4." runtime_version "${minor}")
endif()
if(NOT (tool_version VERSION_EQUAL runtime_version
    OR (tool_version VERSION_LESS 4.10 AND runtime_version VERSION_LESS 4.10)))
  message(FATAL_ERROR
    "The ANTLR tool (${tool_version}, ${ANTLR_TOOL}) writes code that the C++ runtime "
    "(${runtime_version}, ${ANTLR_LIBRARY}) cannot compile. Install a matching pair, or name one "
    "with -DANTLR_TOOL=, -DANTLR_INCLUDE= and -DANTLR_LIBRARY=.")
endif()

set(out ${PROJECT_BINARY_DIR}/generated/grammar)
# Clang cannot compile one of 4.9's headers, which no parser needs; this copy leaves it out.
file(READ ${ANTLR_INCLUDE}/antlr4-runtime.h headers)
string(REGEX REPLACE "#include \"(misc/InterpreterDataReader|tree/xpath/)[^\n]*" "" headers "${headers}")
file(CONFIGURE OUTPUT ${out}/antlr4-runtime.h CONTENT "${headers}")

add_custom_command(
  OUTPUT ${out}/StarlarkParser.cpp ${out}/StarlarkParser.h ${out}/symbols.hpp
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -no-listener -Werror -package vaultc_grammar
    -o ${out} StarlarkParser.g4
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${out} -DANTLR_VERSION=${tool_version} -P symbols.cmake
  DEPENDS StarlarkParser.g4 symbols.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the parser")

# The token and rule numbers alone, for code that must not see the runtime.
add_library(vaultc_grammar INTERFACE ${out}/symbols.hpp)
target_include_directories(vaultc_grammar SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)

add_library(generated_parser STATIC ${out}/StarlarkParser.cpp)
add_dependencies(generated_parser vaultc_grammar)

target_compile_options(generated_parser PRIVATE -w)
target_include_directories(generated_parser SYSTEM PUBLIC ${ANTLR_INCLUDE})
target_link_libraries(generated_parser PUBLIC vaultc_lexer ${ANTLR_LIBRARY})
