#!/bin/sh
# Cargo's RUSTC_WRAPPER, which leaves out the packages that a solution does not reach.
#
# Such a package gets empty files, which rustc refuses to load. They depend on the variable that
# asked for them, so Cargo builds the real ones as soon as that variable is gone.
#
# If a variable names a copy of a procedural macro's root file, rustc gets that in place of the real one.

compile() {
    # shellcheck disable=SC2086 # A list of names, which the judge would not have.
    [ -z "${BUNDLER_HIDDEN-}" ] || unset $BUNDLER_HIDDEN
    exec ${BUNDLER_USERS_WRAPPER:+"$BUNDLER_USERS_WRAPPER"} "$@"
}

# A judge's compiler can be older than the user's Cargo, whose --check-cfg it then refuses. Where it
# is only asked a question in place of compiling the solution, it need not know that one's edition.
if [ -n "${BUNDLER_OLD_RUSTC-}" ]; then
    case " $* " in
        *" --print=file-names "*) ;; # Cargo's own question needs its answer.
        *" --emit="*" --print=sysroot "*) exit 0 ;;
    esac
    previous=''
    for argument; do
        shift
        [ "$argument" = --check-cfg ] || [ "$previous" = --check-cfg ] || set -- "$@" "$argument"
        previous=$argument
    done
fi

# Build scripts call this file too, and need true answers. Only they have NUM_JOBS.
if [ -n "${NUM_JOBS-}" ] || [ -z "${CARGO_CRATE_NAME-}" ]; then
    compile "$@"
fi

package=$(printf %s "${CARGO_PKG_NAME-} ${CARGO_PKG_VERSION-}" | LC_ALL=C tr -c A-Za-z0-9 _)
variable=BUNDLER_SKIP_$package
if ! printenv "$variable" > /dev/null; then
    case " $* " in
        *' --crate-type proc-macro '*) copy=$(printenv "BUNDLER_COPY_$package") || compile "$@" ;;
        *) compile "$@" ;;
    esac
    for argument; do
        shift
        case $argument in
            -*) ;;
            *.rs) argument=$copy ;;
        esac
        set -- "$@" "$argument"
    done
    compile "$@"
fi

previous='' folder='' suffix='' types=''
for argument; do
    case $previous/$argument in
        --out-dir/*) folder=$argument ;;
        --crate-type/*) types="$types $argument" ;;
        -C/extra-filename=*) suffix=${argument#*=} ;;
    esac
    previous=$argument
done
name=$CARGO_CRATE_NAME$suffix

# Whoever calls, nothing is touched outside the folder of this file.
case $folder in
    "${0%/*}"/*) ;;
    *) compile "$@" ;;
esac

set -e
cd "$folder"
# An old file may have a second name, under which it is still in use.
rm -f "$name" "lib$name".*
for type in $types; do
    case $type in
        bin) echo '#!/bin/sh' > "$name" && chmod +x "$name" ;; # Cargo runs a build script.
        *lib) touch "lib$name.rlib" ;;
    esac
    case $type in
        *dylib | proc-macro) touch "lib$name.so" "lib$name.dylib" ;;
    esac
done
touch "lib$name.rmeta"
echo "# env-dep:$variable=1" > "$name.d"
