use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_junit-collision-check");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn fixture(path: &str) -> String {
    repository().join("tests/fixtures").join(path).to_str().unwrap().into()
}

pub fn suite(cases: &str) -> String {
    format!("<testsuite name='s'>{cases}</testsuite>")
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let (stdout, stderr) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr).into());
        Self { code: output.status.code().expect("it ended by a signal"), stdout, stderr }
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

pub fn column(items: &Value, key: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

pub fn run_in(folder: &Path, args: &[&str]) -> Run {
    Command::new(PROGRAM).args(args).current_dir(folder).output().unwrap().into()
}

/// A scratch folder to run the program in. Its temporary files go to `tmp` in it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(args).current_dir(&self.0).envs([("LC_ALL", "C".into()), ("TMPDIR", self.path("tmp"))]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, args: &[&str]) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // It may rightly stop reading early.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe("", args)
    }

    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--format=json"]].concat()).json()
    }

    /// The JSON diagnosis of `log`.
    pub fn diagnose(&self, log: impl AsRef<[u8]>, flags: &[&str]) -> Value {
        self.pipe(log, &[&["diagnose", "--format=json"], flags].concat()).json()
    }
}
