version: 2
project_name: rfq

before:
  hooks:
    - sh release/prepare.sh {{ .Version }}

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # rfq writes its own man page, and the library's generator would slow every start.
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X rfq/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - samples/*.csv
      - samples/*.parquet
      - samples/*.sh
      - samples/README.md
      - samples/queries/*
      - src: release/generated/THIRD-PARTY-NOTICES.txt
        strip_parent: true
      - src: release/generated/rfq.1
        strip_parent: true
      - src: release/generated/completions/*
        dst: completions

nfpms:
  - formats: [deb]
    description: SQL over CSV and Parquet files, with runtime filters pushed into the readers
    maintainer: The rfq project
    section: database
    contents:
      - { src: release/generated/rfq.1.gz, dst: /usr/share/man/man1/rfq.1.gz }
      - { src: release/generated/completions/rfq.bash, dst: /usr/share/bash-completion/completions/rfq }
      - { src: release/generated/completions/_rfq, dst: /usr/share/zsh/vendor-completions/_rfq }
      - { src: release/generated/completions/rfq.fish, dst: /usr/share/fish/vendor_completions.d/rfq.fish }
      - { src: release/generated/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/rfq/copyright }
      - { src: "*.md", dst: /usr/share/doc/rfq/ }
      - { src: docs/*, dst: /usr/share/doc/rfq/docs/ }

changelog:
  disable: true

release:
  disable: true
