# The toolchain, for a Linux whose own packages will not do. scripts/setup and pre-commit's `-conda`
# hooks install it. The program that it builds needs glibc 2.34, and loads libraries from here.
name: vaultc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - binutils
  - sysroot_linux-64=2.34
  - cmake=4
  - ninja
  - pkg-config
  - python=3.12
  # The tool and the runtime must match.
  - antlr=4.13
  - antlr-cpp-runtime=4.13
  - asio=1.36
  - doctest=2
  - fmt=12
  - libboost-headers=1.91
  - libseccomp=2.6
  - libsodium=1
  - libutf8proc=2
  - nlohmann_json=3
  - openssl=3
  - re2=2025.11.05
  - tomlplusplus=3
  - zstd-static=1.5
