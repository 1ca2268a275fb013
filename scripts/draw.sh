#!/usr/bin/env bash
# See --help, or README.md in this folder.
exec bash "$(dirname -- "$0")/judge/start.sh" draw "$@"
