#!/usr/bin/env bash
# Builds the tool if need be, and hands it the arguments. Call it as SCRIPTS/judge/start.sh.
set -eu

scripts=${0%/judge/start.sh}
root=$scripts/..
tool=$root/target/tools/judge
stamp=$root/target/tools/judge.stamp

# Cargo would tell the same from the same file times, but takes ten times as long to say so.
is_current() {
    [ -x "$tool" ] && [ -e "$stamp" ] &&
        [ -z "$(find "$root"/Cargo.* "$scripts/bundler" "$scripts/judge" -name tests -prune -o -newer "$stamp" -print)" ]
}

# From the workspace, so that the caller's Cargo settings and toolchain file do not apply.
build() (
    CDPATH='' cd -- "$root" &&
        mkdir -p target/tools &&
        started=$(mktemp target/tools/started.XXXXXX) &&
        cargo build --quiet --profile tools --package judge --target-dir target &&
        mv -f "$started" target/tools/judge.stamp
)

if ! is_current; then
    [ -x "$tool" ] || echo "Building the tool. This happens once, and takes up to a minute." >&2
    if ! build; then
        rm -f -- "$root"/target/bundle/*.rs # They cannot be renewed, so none may be submitted.
        exit 2
    fi
fi
exec "$tool" --scripts="$scripts" --workspace="$root" "$@"
