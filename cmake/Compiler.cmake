set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong")
# Parsing headers dominates the build, so a unity build compiles each folder as one unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Designated initialisers leave the other members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
  -fPIE -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It fires on any function that takes a temporary and returns a reference to something else.
  add_compile_options(-Wno-dangling-reference)
endif()
if(VAULTC_WERROR)
  add_compile_options(-Werror)
endif()
if(VAULTC_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -DVAULTC_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
  # Relocating UBSan's tables would take most of each start.
  add_compile_options(-fno-pie)
  add_link_options(-no-pie)
endif()
if(VAULTC_FUZZ)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
endif()
