# The Debian package. packaging/build runs this in a folder that holds the sources named.
name: hapax
arch: ${GOARCH}
version: ${DEBIAN_VERSION}
version_schema: none
section: science
maintainer: ${MAINTAINER}
license: MIT
description: |
  take the repetition out of sweeps, Sudoku collections and formulas
  Hapax orders parameter sweeps for the least changeover, finds disguised
  copies of Sudoku puzzles, and turns generated formulas into fast code.
contents:
  - {src: hapax, dst: /usr/bin/hapax}
  - {src: man/*, dst: /usr/share/man/man1/}
  - {src: completions/hapax.bash, dst: /usr/share/bash-completion/completions/hapax}
  - {src: completions/hapax.zsh, dst: /usr/share/zsh/vendor-completions/_hapax}
  - {src: completions/hapax.fish, dst: /usr/share/fish/vendor_completions.d/hapax.fish}
  - {src: LICENSE, dst: /usr/share/doc/hapax/copyright}
  - {src: ../changelog.gz, dst: /usr/share/doc/hapax/changelog.gz}
  - {src: ../lintian-overrides, dst: /usr/share/lintian/overrides/hapax}
  - {src: "*.md", dst: /usr/share/doc/hapax/}
  - {src: docs, dst: /usr/share/doc/hapax/docs, type: tree}
  - {src: examples, dst: /usr/share/doc/hapax/examples, type: tree}
  - {src: licenses, dst: /usr/share/doc/hapax/licenses, type: tree}
