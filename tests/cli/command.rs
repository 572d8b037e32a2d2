use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::json;

use crate::support::{PROGRAM, Run, Sandbox, column, suite};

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
    assert!(["out\n2%", "2%\nout"].contains(&result["diagnostics"][0]["output"].as_str().unwrap()), "{result}");
}

#[test]
fn the_status_is_kept_where_sigchld_is_ignored() {
    let script = "trap '' CHLD; exec \"$0\" diagnose -- sh -c 'exit 3'";
    assert_eq!(Command::new("bash").args(["-c", script, PROGRAM]).output().unwrap().status.code(), Some(3));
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
        let sandbox = Sandbox::new();
        let child = started(
            &sandbox,
            &format!("trap 'echo caught; exit 7' {signal}; echo ready; while :; do sleep 0.05; done"),
        );
        kill(signal, &child.id().to_string());
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!(
            (run.code, &run.json()["diagnostics"][0]["output"], run.stderr.as_str()),
            (7, &json!("ready\ncaught\n"), "caught\n")
        );
    }
}

/// Starts `script` in a group of its own, and returns once it has printed `ready`.
fn started(sandbox: &Sandbox, script: &str) -> Child {
    let mut command = sandbox.command(&["diagnose", "--tee", "--format=json", "--", "sh", "-c", script]);
    let mut child = command.process_group(0).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    child
}

fn kill(signal: &str, target: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {target}")]).status().unwrap().success());
}

#[test]
fn it_ends_by_the_signal_that_ended_the_command_once_it_has_printed() {
    for group in ["", "-"] {
        let child = started(&Sandbox::new(), "echo ready; exec sleep 600");
        kill("TERM", &format!("{group}{}", child.id()));
        let output = child.wait_with_output().unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.signal(), &result["exit_code"]), (Some(15), &json!(143)));
    }
}

#[test]
fn a_signal_to_the_group_reaches_the_command_once() {
    let sandbox = Sandbox::new();
    let script =
        "trap 'echo caught' TERM; sleep 0.3; echo ready; for n in 1 2 3 4 5 6 7 8; do sleep 0.1; done 2>&-; exit 1";
    let child = started(&sandbox, script);
    kill("TERM", &format!("-{}", child.id()));
    let output = Run::from(child.wait_with_output().unwrap()).json()["diagnostics"][0]["output"].take();
    assert_eq!(output.as_str().unwrap().matches("caught").count(), 1, "{output}");
}

#[test]
fn a_slow_reader_of_a_non_blocking_tee_loses_nothing() {
    let sandbox = Sandbox::new();
    let log = "x\n".repeat(150_000) + &suite("<testcase name='last'><failure/></testcase>");
    sandbox.write("log", &log);
    let (mut reader, writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let arguments = ["diagnose", "--tee", "--format=json", "--", "sh", "-c", "cat log; exit 1"];
    let child = sandbox.command(&arguments).stderr(OwnedFd::from(writer)).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    let mut copy = String::new();
    reader.read_to_string(&mut copy).unwrap();
    assert!(copy == log);
    assert_eq!(Run::from(child.wait_with_output().unwrap()).json()["diagnostics"][0]["rule"], "last");
}

#[test]
fn a_failure_explains_a_failed_command_but_not_a_killed_one() {
    for (status, outputs) in [(1, json!([null])), (139, json!([null, "FATAL\n"]))] {
        let result = shell(&format!("printf '<testsuite><error/></testsuite>'; echo FATAL >&2; exit {status}")).json();
        assert_eq!(column(&result["diagnostics"], "output"), outputs);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn sixteen_mebibytes_are_enough() {
    let sandbox = Sandbox::new();
    let text = "x".repeat(1000);
    let cases: String =
        (0..6000).map(|n| format!("<testcase name='t{n}'><failure message='{n}'/></testcase>")).collect();
    let result = json!({"ruleId": "R", "level": "error", "message": {"text": text}});
    sandbox.write("r.xml", suite(&cases)).write("job.log", "a line of a log\n".repeat(300_000) + "the end\n");
    sandbox.write("lint.sarif", json!({"version": "2.1.0", "runs": [{"results": vec![result; 1500]}]}).to_string());
    for job in
        ["r.xml lint.sarif job.log --exit-code 139", "--format sarif -- sh -c 'cat r.xml lint.sarif job.log; exit 139'"]
    {
        let run = in_sixteen_mebibytes(&sandbox, job);
        assert!(run.code == 139 && run.stdout.contains("the end"), "{job}: {}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_root_that_is_too_large_to_list_gives_only_exact_paths() {
    let (sandbox, folder) = (Sandbox::new(), vec!["x".repeat(200); 10].join("/"));
    for n in 0..5000 {
        sandbox.write(&format!("{folder}/{n}/test_a.py"), "");
    }
    let failed = |file: &str| format!("<testcase name='{file}'><failure>{file}:1: KeyError</failure></testcase>");
    sandbox.write("t/test_a.py", "\n").write("r.xml", suite(&(failed("t/test_a.py") + &failed("test_a.py"))));
    let result = in_sixteen_mebibytes(&sandbox, "r.xml --format json").json();
    assert_eq!(column(&result["diagnostics"], "file"), json!(["t/test_a.py", null]));
}

#[cfg(target_os = "linux")]
fn in_sixteen_mebibytes(sandbox: &Sandbox, arguments: &str) -> Run {
    // An unoptimised program's own code takes that much more.
    let kib = if cfg!(debug_assertions) { (16 + 6) << 10 } else { 16 << 10 };
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v {kib}; exec \"$0\" diagnose {arguments}"), PROGRAM]);
    shell.current_dir(sandbox.path("")).env("TMPDIR", sandbox.path("tmp")).output().unwrap().into()
}
