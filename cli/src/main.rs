//! The `junit-collision-check` program.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: junit_collision_check::ExitWhenFull = junit_collision_check::ExitWhenFull;

fn main() -> ExitCode {
    junit_collision_check::run()
}
