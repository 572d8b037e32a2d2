use serde_json::{Value, json};

use crate::support::{Sandbox, column, suite};

fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [
        "a.xml",
        "b.XML",
        ".hidden.xml",
        "notes.txt",
        "sub/c.xml",
        "sub/deep/d.xml",
        ".cache/e.xml",
        "[a].xml",
        "run [1]/f.xml",
    ] {
        sandbox.write(&format!("r/{name}"), suite("<testcase name='t'/>"));
    }
    sandbox
}

fn sources(sandbox: &Sandbox, args: &[&str]) -> String {
    let result = sandbox.json(args);
    let names = result["files"]
        .as_array()
        .unwrap_or_else(|| panic!("{result}"))
        .iter()
        .map(|file| file["source"].as_str().unwrap());
    names.collect::<Vec<_>>().join(" ").replace('\\', "/").replace("r/", "")
}

fn input_error(result: Value) -> String {
    assert_eq!(
        (&result["status"], column(&result["diagnostics"], "code")),
        (&json!("invalid"), json!(["INPUT_ERROR"]))
    );
    result["diagnostics"][0]["message"].as_str().unwrap().into()
}

#[test]
fn files_globs_and_directories_are_read_once_in_sorted_order() {
    let sandbox = tree();
    let cases: [(&[&str], &str); 9] = [
        (&["r"], ".cache/e.xml .hidden.xml [a].xml a.xml b.XML run [1]/f.xml sub/c.xml sub/deep/d.xml"),
        (&["r/*.xml"], "[a].xml a.xml"),
        (&["r/**/?.xml"], "a.xml run [1]/f.xml sub/c.xml sub/deep/d.xml"),
        (&["r/sub/**"], "sub/c.xml sub/deep/d.xml"),
        (&["r/.*.xml", "r/[!b].xml"], ".hidden.xml a.xml"),
        (&["r/[a].xml"], "[a].xml"),
        (&["r/run [1]/*.xml"], "run [1]/f.xml"),
        (&["r/s*"], "sub/c.xml sub/deep/d.xml"),
        (&["r/notes.txt", "./r/a.xml", "r/sub/../a.xml", "r/a.xml"], "a.xml notes.txt"),
    ];
    for (args, expected) in cases {
        assert_eq!(sources(&sandbox, args), expected, "{args:?}");
    }
}

#[test]
fn many_arguments_are_treated_as_few_are() {
    let (sandbox, many) = (tree(), ["r/a.xml"; 70]);
    sandbox.write("r/folder.xml/g.xml", suite(""));
    assert_eq!(
        sources(&sandbox, &[&many[..], &["r/sub/c.xml", "r/folder.xml", "r/sub/../a.xml"]].concat()),
        "a.xml folder.xml/g.xml sub/c.xml"
    );
    let with_one_absent = |named: &[&str]| sandbox.json(&[named, &["r/missing.xml"]].concat());
    assert_eq!(with_one_absent(&many), with_one_absent(&many[..1]));
    input_error(with_one_absent(&many));
}

#[test]
fn a_directory_that_a_glob_matches_is_read_as_if_it_were_named() {
    let sandbox = tree();
    sandbox.write("r/sub/.old/g.xml", suite(""));
    assert_eq!(sources(&sandbox, &["r/s*"]), sources(&sandbox, &["r/sub"]));
    assert!(sources(&sandbox, &["r/s*"]).contains(".old"));
    sandbox.write("r/shard-2/job.log", "killed");
    assert!(input_error(sandbox.json(&["r/s*"])).contains("no .xml file"));
}

#[cfg(unix)]
#[test]
fn only_what_does_not_exist_is_absent() {
    let sandbox = Sandbox::new();
    sandbox
        .write("shard-1/junit.xml", suite("<testcase name='t'/>"))
        .write("shard-0", "a file")
        .write("shard-3/log", "");
    std::os::unix::fs::symlink("../gone", sandbox.path("shard-1/link.xml")).unwrap();
    assert_eq!(sandbox.run(&["shard-*/junit.xml"]).code, 0);
    let result = sandbox.json(&["shard-1"]);
    assert_eq!((&result["status"], column(&result["notes"], "source")), (&json!("clean"), json!(["shard-1/link.xml"])));
    input_error(sandbox.json(&["shard-1", "--strict"]));

    // Unlike a missing permission, a link to itself stops the superuser too.
    std::os::unix::fs::symlink("shard-2", sandbox.path("shard-2")).unwrap();
    for argument in ["shard-*/junit.xml", "shard-*/j*.xml", "**/junit.xml", "shard-[12]/**", "."] {
        input_error(sandbox.json(&[argument]));
    }
}

#[test]
fn standard_input_and_odd_names_can_be_given() {
    let sandbox = Sandbox::new();
    let result = sandbox
        .write("-x", suite("<testcase name='t'/>"))
        .pipe(suite("<testcase name='t'/>"), &["--format", "json", "-", "-", "--", "-x"])
        .json();
    assert_eq!(column(&result["collisions"][0]["occurrences"], "source"), json!(["-", "-x"]));
}

#[test]
fn an_input_that_gives_no_file_is_an_error() {
    for (argument, words) in [
        ("r/none.xml", "cannot read"),
        ("r/*.json", "no file matches"),
        ("tmp", "no .xml file"),
        ("r/[.xml", "bad pattern"),
    ] {
        assert!(input_error(tree().json(&["r/a.xml", argument])).contains(words), "{argument}");
    }
}

#[test]
fn a_foreign_file_is_skipped_only_if_a_walk_alone_found_it() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a.xml", suite("<testcase name='t'/>")).write("r/failsafe-summary.xml", "<failsafe-summary/>");
    let result = sandbox.json(&["r"]);
    assert_eq!((&result["status"], column(&result["notes"], "code")), (&json!("clean"), json!(["UNSUPPORTED_ROOT"])));
    let late_record = format!("<report>{}<testcase name='t'/></report>", "<line/>".repeat(20_000));
    assert_eq!(sandbox.write("s/b.xml", late_record).run(&["r", "s"]).code, 2);
    for args in [&["r/*.xml"][..], &["r", "r/failsafe-summary.xml"], &["r", "--strict"]] {
        assert_eq!(column(&sandbox.json(args)["diagnostics"], "code"), json!(["UNSUPPORTED_ROOT"]), "{args:?}");
    }
}

#[test]
fn scope_dir_makes_a_population_of_each_directory_argument_or_parent() {
    let sandbox = tree();
    let populations = |args: &[&str]| {
        let result = sandbox.json(&[args, &["--scope=dir"]].concat());
        let groups = result["collisions"].as_array().unwrap().iter();
        groups
            .map(|group| {
                json!([
                    group["identity"]["source"].as_str().unwrap().replace('\\', "/"),
                    group["occurrences"].as_array().unwrap().len()
                ])
            })
            .collect::<Value>()
    };
    assert_eq!(populations(&["./r/sub/", "r/a.xml", "r/sub/../b.XML", "r/run [1]"]), json!([["r", 2], ["r/sub", 2]]));
    assert_eq!(populations(&["r/sub/c.xml", "r/sub/deep/d.xml"]), json!([]));
    assert_eq!(populations(&["r/sub/deep/d.xml", "r/sub"]), json!([["r/sub", 2]]));
}

#[cfg(unix)]
#[test]
fn symlinks_are_followed_and_loops_end() {
    let sandbox = tree();
    for (target, link) in [
        ("..", "r/sub/deep/up"),
        (".", "r/sub/self"),
        ("c.xml", "r/sub/link.xml"),
        ("../run [1]", "r/sub/out"),
        ("gone", "r/sub/x"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    for pattern in ["r/sub", "r/sub/**/*.xml"] {
        assert_eq!(sources(&sandbox, &[pattern]), "sub/c.xml sub/deep/d.xml sub/out/f.xml");
    }
    std::os::unix::fs::symlink("loop.xml", sandbox.path("r/loop.xml")).unwrap();
    input_error(sandbox.json(&["r"]));
}

#[cfg(unix)]
#[test]
fn a_fifo_or_a_device_is_an_error_and_is_not_waited_for() {
    let sandbox = tree();
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("r/pipe.xml")).status().unwrap().success());
    for args in [&["r/pipe.xml"][..], &["r"], &["/dev/zero"], &["r/pipe.xml"; 70]] {
        assert!(input_error(sandbox.json(args)).contains("not a regular file"));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_shrinks_during_the_run_is_cut_off() {
    use std::io::Write;
    let (sandbox, xml) = (Sandbox::new(), suite(&"<testcase name='t'/>".repeat(9000)));
    let mut child = sandbox.write("a.xml", &xml).command(&["-", "a.xml", "--format=json"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // More than a pipe holds, so once it is written the files have been listed and standard input is being read.
    stdin.write_all(suite(&" ".repeat(4 << 20)).as_bytes()).unwrap();
    sandbox.write("a.xml", &xml[..100_000]);
    drop(stdin);
    let result = crate::support::Run::from(child.wait_with_output().unwrap()).json();
    assert!(result["diagnostics"][0]["message"].as_str().unwrap().starts_with("cut off"), "{result}");
}

#[cfg(unix)]
#[test]
fn a_non_blocking_standard_input_is_waited_for() {
    use std::io::Write;
    for command in [&["-", "--format=json"][..], &["diagnose", "--format=json"]] {
        let (reader, mut writer) = std::os::unix::net::UnixStream::pair().unwrap();
        reader.set_nonblocking(true).unwrap();
        let sandbox = Sandbox::new();
        let child = sandbox.command(command).stdin(std::os::fd::OwnedFd::from(reader)).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        writer.write_all(suite(&"<testcase name='late'><failure/></testcase>".repeat(2)).as_bytes()).unwrap();
        drop(writer);
        let result = crate::support::Run::from(child.wait_with_output().unwrap()).json();
        assert!(result.to_string().contains(r#""late""#), "{result}");
    }
}
