#!/bin/sh
# Runs pytest in four ways, audits each set of reports, and checks the audit's exit status.
# Needs pytest and junit-collision-check on PATH.
set -eu
tests=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A failing test is the test step's business. Here only its report matters.
shard() {
    PYTHONDONTWRITEBYTECODE=1 SANDBOX=${3:-up} pytest "$tests" -p no:cacheprovider -k "$2" --junitxml "$1" >/dev/null ||
        [ $? -eq 1 ]
}

audit() {
    printf '\n$ junit-collision-check %s\n' "$2"
    status=0
    # shellcheck disable=SC2086 # the folder and its flags
    junit-collision-check $2 || status=$?
    [ $status -eq "$1" ] || { echo "expected exit status $1, got $status" >&2; exit 1; }
}

shard disjoint/1.xml cart
shard disjoint/2.xml payment
audit 0 disjoint

shard overlapping/1.xml cart
shard overlapping/2.xml 'total or payment'
audit 1 overlapping
audit 0 'overlapping --fail-on hidden'

shard unique-failure/1.xml cart
shard unique-failure/2.xml payment down
audit 0 unique-failure

shard attempts/1.xml payment down
shard attempts/2.xml payment
audit 1 'attempts --fail-on hidden'
