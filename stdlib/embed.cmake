# Writes TABLE: each module's name, its text, and its text without comments and examples, which
# is what an ordinary start runs. Both keep the same line numbers.
file(GLOB_RECURSE modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.star)
list(REMOVE_ITEM modules private/programs.star)  # compile_programs.cpp reads that one
file(WRITE ${TABLE} "")
foreach(module IN LISTS modules)
  file(READ ${module} text)
  string(REGEX REPLACE "(^|\n) *(#|match = |not_match = )[^\n]*" "\\1" lean "${text}")
  file(APPEND ${TABLE} "{\"${module}\", R\"star(${text})star\", R\"star(${lean})star\"},\n")
endforeach()
