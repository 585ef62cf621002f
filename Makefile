GOLANGCI_LINT ?= golangci-lint
MYPY ?= mypy
GORELEASER ?= goreleaser
SHARED ?= ../shared
CONFORM_GROUPS = levels ids corpus geometry errors variants hints physics files scripts prefabs traps openings

.PHONY: build test lint conform playtest bench generate release

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ksbuild ./cmd/ksbuild

test: node_modules
	go test ./...
	npm test --silent

lint: node_modules
	$(GOLANGCI_LINT) run --build-tags manpages ./...
	npm run --silent lint
	npm run --silent typecheck
	dotnet build runtime/csharp/KsBuild.Tests --no-incremental --disable-build-servers --nologo -v quiet
	ruff check --no-cache .
	ruff format --no-cache --check .
	$(MYPY) --cache-dir=/dev/null blender/ksbuild_blender bench/peers examples/tutorial
	shellcheck .ci/*
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability bench/peers
	shellcheck examples/ci/pre-commit examples/build-systems/configure
	go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 examples/ci/ksbuild.yml

# Checks the binary from the outside, on files that are not part of this repository.
conform: build
	python3 $(SHARED)/tools/conform.py bin/ksbuild $(CONFORM_GROUPS)
	for seed in 1 2 3 4 5; do python3 $(SHARED)/tools/edits.py bin/ksbuild $$seed || exit 1; done

# Plays levels that are not part of this repository in three engines.
playtest: build node_modules
	node $(SHARED)/tools/playtest/run.mjs . bin/ksbuild engines cook motion
	.ci/levels bin/ksbuild $(SHARED)
	.ci/blender bin/ksbuild $(SHARED)

bench: node_modules
	go run ./bench -shared $(SHARED) $(SUITES)

# Rewrites the example, the reference pages, the golden files and the output that the manual shows. Read the diff.
generate: node_modules
	go run ./examples/arena/gen
	go run ./cmd/ksbuild publish examples/arena/arena.gltf
	UPDATE=1 go test ./internal/settings/manual ./cmd/ksbuild
	UPDATE=1 go test ./internal/testkit/pages
	UPDATE=1 go test ./gltf/internal/... -run Stored

# Builds the archives into dist/, as a snapshot unless RELEASE_FLAGS is emptied. See docs/contributing.md.
RELEASE_FLAGS ?= --snapshot
release:
	$(GORELEASER) release --clean $(RELEASE_FLAGS)

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch node_modules
