#!/usr/bin/env bash
# Builds the tool if need be, and hands it the arguments. The scripts one folder up call this.
set -eu

scripts=$(dirname -- "$(dirname -- "$0")")
root=$scripts/..
tool=$root/target/tools/judge

if ! command -v cargo >/dev/null; then
    echo "error: cargo is not on the PATH; install Rust first" >&2
    exit 2
fi
if [ ! -x "$tool" ]; then
    echo "Building the tool. This happens once, and takes up to a minute." >&2
fi
# Built from the workspace, so that the caller's Cargo settings and toolchain file do not apply.
if ! (CDPATH='' cd -- "$root" && cargo build --quiet --profile tools --package judge --target-dir target); then
    rm -f -- "$root"/target/bundle/*.rs # They cannot be renewed, so none may be submitted.
    exit 2
fi
exec "$tool" --scripts="$scripts" --workspace="$root" "$@"
