# vaultc starts before every command of an agent, and a start pays for each page that it touches.

# The linker keeps the first copy of each template. With the folders that load and judge in front,
# it keeps their fast copies, and puts them side by side.
foreach(folder base host lexer ast parser eval access policy shell programs judge load compile)
  target_sources(vaultc PRIVATE $<TARGET_OBJECTS:vaultc_${folder}>)
endforeach()
