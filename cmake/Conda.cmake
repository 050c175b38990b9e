# The toolchain file for environment.yml. The system's libraries are out of sight, since an archive
# of the system's would not match the environment's headers.
set(prefix $ENV{VAULTC_CONDA})
set(CMAKE_CXX_COMPILER ${prefix}/bin/g++)
set(VAULTC_PYTHON ${prefix}/bin/python3 CACHE FILEPATH "Runs the end-to-end tests")
set(CMAKE_PREFIX_PATH ${prefix})
set(CMAKE_FIND_ROOT_PATH ${prefix})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
