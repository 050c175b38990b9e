# pre-commit cannot build C++, so the first three use the vaultc on PATH, and the `-build` ones
# build it in pre-commit's own copy of this repository.
- id: vaultc-lint
  name: vaultc lint
  entry: vaultc lint
  language: system
  files: &policies (^|/)(rules\.star|\.vault/.*\.(star|rules)|\.codex/rules/.*\.rules)$
- id: vaultc-test
  name: vaultc test
  entry: vaultc test
  language: system
  files: &sources (\.star|(^|/)\.vault/.*|(^|/)vault\.toml)$
  pass_filenames: false
- id: vaultc-fmt
  name: vaultc fmt
  entry: vaultc fmt
  language: system
  files: *policies
- id: vaultc-lint-build
  name: vaultc lint
  entry: scripts/vaultc lint
  language: script
  files: *policies
  require_serial: true
- id: vaultc-test-build
  name: vaultc test
  entry: scripts/vaultc test
  language: script
  files: *sources
  pass_filenames: false
- id: vaultc-fmt-build
  name: vaultc fmt
  entry: scripts/vaultc fmt
  language: script
  files: *policies
  require_serial: true
