#!/usr/bin/env bash
# Builds an archive for each platform, and SHA256SUMS, in a new directory.
set -euo pipefail

fail() {
  echo "release.sh: $*" >&2
  exit 2
}

[ $# -ge 2 ] || fail "usage: release.sh VERSION DIR [OS/ARCH...]"
version=$1 out=$2
shift 2
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "the version is \"$version\"; write it like v1.2.3"
for platform; do
  grep -qxF -e "$platform" <<<"$(go tool dist list)" || fail "Go does not build for \"$platform\"; write it like linux/arm64"
done
mkdir -p "$out"
[ -z "$(ls -A "$out")" ] || fail "$out is not empty; name a new directory"
out=$(cd "$out" && pwd)

cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
# Keeps macOS's tar from adding resource forks.
export COPYFILE_DISABLE=1
anonymous=(--owner=0 --group=0 --numeric-owner)
[[ $(tar --version) == *GNU* ]] || anonymous=(--uid 0 --gid 0 --numeric-owner)

archives=()
for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=outflank_${version}_${os}_$arch
  mkdir "$stage/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -o "$stage/$name/" \
    -ldflags "-s -w -X github.com/outflank-reversi/outflank/internal/version.release=$version" .
  # Only tracked files, because deploy/ may hold this site's passwords.
  git ls-files -z LICENSE README.md configs deploy docs | tar -cf - --null -T - | tar -xf - -C "$stage/$name"
  if [ "$os" = windows ]; then
    archive=$name.zip
    (cd "$stage" && zip -qrX "$out/$archive" "$name")
  else
    archive=$name.tar.gz
    tar -czf "$out/$archive" "${anonymous[@]}" -C "$stage" "$name"
  fi
  archives+=("$archive")
  echo "$out/$archive"
done

cd "$out"
sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
"${sum[@]}" "${archives[@]}" >SHA256SUMS
