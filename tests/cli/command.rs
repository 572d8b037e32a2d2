use std::io::Read;
use std::process::Command;

use serde_json::json;

use crate::support::{Run, Sandbox, column};

fn shell(script: &str) -> Run {
    Sandbox::new().run(&["diagnose", "--format=json", "--", "sh", "-c", script])
}

#[test]
fn the_exit_status_is_the_commands() {
    for (script, code) in [("true", 0), ("exit 42", 42), ("kill -9 $$", 137), ("kill -PIPE $$", 141)] {
        let run = shell(script);
        assert_eq!(
            (run.code, json!([run.json()["exit_code"], run.json()["ok"]])),
            (code, json!([code, code == 0])),
            "{script}"
        );
    }
}

#[test]
fn a_command_that_cannot_start_is_127_or_126() {
    for (program, code) in [("./missing", 127), ("./not-executable", 126)] {
        let run = Sandbox::new().write("not-executable", "").run(&["diagnose", "--", program, "--format"]);
        assert!(
            run.code == code
                && run.stdout.contains("cannot run")
                && run.stdout.contains(&format!("{program} --format"))
        );
    }
}

#[test]
fn one_stream_cannot_damage_a_report_on_the_other() {
    let script = "printf '<testsuite><test'; echo '<testsuite><error/>' >&2; sleep 0.1; \
        echo 'case name=\"t\"><error/></testcase></testsuite>'; echo '</testsuite>' >&2; exit 1";
    let result = shell(script).json();
    assert_eq!(column(&result["diagnostics"], "rule"), json!(["t", ""]));
    assert!(result["diagnostics"][0]["reproduce_cmd"].as_str().unwrap().starts_with(r"sh -c 'printf '\''<testsuite>"));
}

#[test]
fn one_stream_cannot_draw_over_the_other() {
    let result = shell("printf out; sleep 0.2; printf '\\r1%%\\r2%%' >&2; exit 1").json();
    // The streams may be read in any order.
    assert!(["out2%", "2%out", "1%out2%"].contains(&result["diagnostics"][0]["output"].as_str().unwrap()), "{result}");
}

#[test]
fn the_status_is_kept_where_sigchld_is_ignored() {
    let script = "trap '' CHLD; exec \"$0\" diagnose -- sh -c 'exit 3'";
    assert_eq!(
        Command::new("bash").args(["-c", script, crate::support::PROGRAM]).output().unwrap().status.code(),
        Some(3)
    );
}

#[test]
fn a_background_child_that_holds_the_output_is_not_waited_for() {
    for background in ["sleep 600", "while echo tick; do sleep 0.01; done", "yes"] {
        let sandbox = Sandbox::new();
        let script = format!("echo failed >&2; {background} & echo $! >pid; exit 3");
        assert_eq!(sandbox.run(&["diagnose", "--", "sh", "-c", &script]).code, 3);
        let pid = std::fs::read_to_string(sandbox.path("pid")).unwrap();
        Command::new("sh").args(["-c", &format!("kill {pid}")]).output().unwrap();
    }
}

#[test]
fn a_signal_reaches_the_command_and_tee_copies_as_it_comes() {
    for signal in ["TERM", "USR1"] {
        let (sandbox, script) =
            (Sandbox::new(), format!("trap 'echo caught; exit 7' {signal}; echo ready; while :; do sleep 0.05; done"));
        let mut child =
            sandbox.command(&["diagnose", "--tee", "--format=json", "--", "sh", "-c", &script]).spawn().unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!(
            (run.code, &run.json()["diagnostics"][0]["output"], run.stderr.as_str()),
            (7, &json!("ready\ncaught\n"), "caught\n")
        );
    }
}
