#!/usr/bin/env bash
# Builds the tool if need be, and hands it the arguments. Call it as SCRIPTS/judge/start.sh.
set -eu

scripts=${0%/judge/start.sh}
root=$scripts/..
tool=$root/target/tools/judge.current
cache_tag='Signature: 8a477f597d28d172789f06886806bc55' # Or `cargo clean` refuses the folder.

# Cargo would tell the same from the same file times, but takes ten times as long to say so.
is_current() {
    [ -x "$tool" ] &&
        [ -z "$(find "$root"/Cargo.* "$scripts/bundler" "$scripts/judge" -name tests -prune -o -newer "$tool" -print)" ]
}

# From the workspace, so that the caller's toolchain file does not apply, and for this machine,
# whatever `build.target` says. The tool gets the time at which its build started.
build() (
    CDPATH='' cd -P -- "$root" &&
        { [ -d target ] || { mkdir -p target && echo "$cache_tag" > target/CACHEDIR.TAG; }; } &&
        mkdir -p target/tools &&
        host=$(cargo -vV | sed -n 's/^host: //p') &&
        work=$(mktemp -d target/tools/started.XXXXXX) &&
        trap 'rm -rf "$work"' EXIT &&
        : > "$work/start" &&
        cargo build --quiet --profile tools --package judge --no-default-features \
            --target "$host" --target-dir target &&
        cp "target/$host/tools/cargo-judge" "$work/tool" &&
        touch -r "$work/start" "$work/tool" &&
        mv -f "$work/tool" target/tools/judge.current
)

if ! is_current; then
    [ -x "$tool" ] || echo "Building the tool. This happens once, and takes about a minute." >&2
    if ! build; then
        [ -x "$tool" ] || exit 2
        set -- --outdated "$@" # It only removes the bundles that this call was to renew.
    fi
fi
exec "$tool" --workspace="$root" "$@"
