# `make release` runs this. docs/contributing.md has the steps of a release.
version: 2
project_name: ksbuild

before:
  hooks:
    - env SOURCE_DATE_EPOCH={{ .CommitTimestamp }} CGO_ENABLED=0 go run -trimpath -tags manpages ./cmd/ksbuild build/release
    - rm -rf build/release/third-party
    - env CGO_ENABLED=0 go run -trimpath ./cmd/ksbuild/internal/notices build/release/third-party

builds:
  - main: ./cmd/ksbuild
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# Every file has a fixed owner, mode and time, so that one commit gives one checksum.
archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - src: README.md
        info: &fixed {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}
      - {src: docs, dst: docs, info: *fixed}
      - {src: build/release/completions, dst: completions, info: *fixed}
      - {src: build/release/man/man1, dst: man/man1, info: *fixed}
      - {src: build/release/third-party, dst: third-party, info: *fixed}

checksum:
  name_template: checksums.txt

# The archives stay in dist/, and nothing is uploaded.
release:
  disable: true
changelog:
  disable: true
