#!/usr/bin/env bash
# See --help, or README.md in this folder.
exec bash "$(dirname -- "$(readlink -f -- "$0")")/judge/start.sh" --script="$0" check "$@"
