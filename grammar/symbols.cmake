# Reads the generated parser in FOLDER, checks that it is LL(1), trims it, and writes symbols.hpp.
file(READ ${FOLDER}/StarlarkParser.cpp code)
if(code MATCHES "adaptivePredict")
  message(FATAL_ERROR "The grammar is no longer LL(1), which makes parsing several times slower.")
endif()

# Only prediction and error recovery read the automaton, and this parser does neither. Before 4.10
# it is built ahead of `main`, which was a third of each start.
if(ANTLR_VERSION VERSION_LESS 4.10)
  string(REPLACE "StarlarkParser::Initializer StarlarkParser::_init;" "" trimmed "${code}")
  if(trimmed STREQUAL code)
    message(FATAL_ERROR "ANTLR ${ANTLR_VERSION} no longer writes the initialiser that is trimmed here.")
  endif()
  file(WRITE ${FOLDER}/StarlarkParser.cpp "${trimmed}")
endif()

file(READ ${FOLDER}/StarlarkParser.tokens tokens)
string(REGEX REPLACE "=([0-9]+)\n" " = \\1, " tokens "${tokens}")
file(READ ${FOLDER}/StarlarkParser.h header)
string(REGEX MATCHALL "Rule[A-Za-z]+ = [0-9]+" rules "${header}")
list(TRANSFORM rules REPLACE "^Rule" "")
list(JOIN rules ", " rules)

file(WRITE ${FOLDER}/symbols.hpp "// Generated from StarlarkParser.g4.
#pragma once
namespace vaultc::grammar {
enum class Token : unsigned char { End = 0, ${tokens}};
enum class Rule : unsigned char { ${rules} };
}
")
