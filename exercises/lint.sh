#!/bin/sh
# Lints the named exercises, or all of them, with every variant of each.
# Usage: exercises/lint.sh [NAME...]
set -eu
cd "$(dirname "$0")/.."

# The linter's cache remembers files by path, so the folder is the same each
# time, and has a cache to itself.
home=${XDG_CACHE_HOME:-$HOME/.cache}/timerlab-lint
export GOLANGCI_LINT_CACHE="$home/cache"
dir=$home/variants-module
rm -rf "$dir"
go run ./exercises expand "$dir" "$@"
cd "$dir"

unformatted=$(gofmt -l .)
if [ -n "$unformatted" ]; then
	echo "not formatted (answer.go here is _key/solution.go): $unformatted"
	exit 1
fi

# Starters and wrong answers leave things unused and pointless on purpose. The
# govet linter is go vet.
cat >.golangci.yml <<'YAML'
version: "2"
linters:
  exclusions:
    rules:
      - path: ^variants/
        linters: [unused, ineffassign, staticcheck]
YAML
golangci-lint run --allow-parallel-runners ./...
