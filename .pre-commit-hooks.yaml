# pre-commit cannot build C++. So the first three use the vaultc on PATH, and the others build it in
# pre-commit's own copy of this repository: with Debian's packages, or with environment.yml.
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
# pre-commit puts the environment in its copy of this repository, and names neither in any other way.
- id: vaultc-lint-conda
  name: vaultc lint
  entry: sh -c 'exec "$CONDA_PREFIX/../scripts/build-and-run" lint "$@"' vaultc
  language: conda
  files: *policies
  require_serial: true
- id: vaultc-test-conda
  name: vaultc test
  entry: sh -c 'exec "$CONDA_PREFIX/../scripts/build-and-run" test'
  language: conda
  files: *sources
  pass_filenames: false
- id: vaultc-fmt-conda
  name: vaultc fmt
  entry: sh -c 'exec "$CONDA_PREFIX/../scripts/build-and-run" fmt "$@"' vaultc
  language: conda
  files: *policies
  require_serial: true
