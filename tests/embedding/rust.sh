# shellcheck shell=bash disable=SC2154 # tests/embedding.sh sets the variables
build_rust "$root/core/examples/audit.rs" '["std"]'
same_as_cli_on_fixtures ./audit
