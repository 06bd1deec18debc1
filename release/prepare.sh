#!/bin/sh
# Writes what a release carries beside the binary into release/generated.
set -eu
cd "$(dirname "$0")/.."
out=release/generated
rm -rf "$out"
mkdir -p "$out/completions"

rfq() { go run -ldflags "-X rfq/cli.version=$version" . "$@"; }
version=${1:-}
rfq man >"$out/rfq.1"
gzip -9nk "$out/rfq.1"
rfq completion bash >"$out/completions/rfq.bash"
rfq completion zsh >"$out/completions/_rfq"
rfq completion fish >"$out/completions/rfq.fish"

# Prints a heading and every licence and notice file below a folder.
notices() {
	files=$(find "$2" -maxdepth "$3" -type f ! -name '*.go' ! -path '*/testdata/*' \
		\( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
	if [ -z "$files" ]; then
		echo "$1 has no licence file" >&2
		exit 1
	fi
	echo "$files" | while read -r file; do
		printf '\n======== %s: %s\n\n' "$1" "${file#"$2"/}"
		cat "$file"
	done
}

modules=$(for os in linux darwin windows; do
	GOOS=$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' .
done)
{
	echo "rfq is built with the software below, under these licences."
	notices "$(go env GOVERSION)" "$(go env GOROOT)" 1
	echo "$modules" | sort -u | while read -r module dir; do
		notices "$module" "$dir" 4
	done
} >"$out/THIRD-PARTY-NOTICES.txt"
