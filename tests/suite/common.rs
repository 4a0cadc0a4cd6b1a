use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// A pipeline that downloads nothing and trains at once.
pub const LIGHT: &str =
    "JiebaTokenizer, CountVectorsFeaturizer, LogisticRegressionClassifier, CRFEntityExtractor";

pub const SMALL_DATA: &str = "nlu:
- intent: greet
  examples: |
    - 你好
    - 您好
    - 早上好
- intent: weather
  examples: |
    - [北京](city)天气怎么样
    - 查一下[上海](city)的天气
    - [广州](city)会下雨吗
";

/// The repository's bot under its own config, trained once.
pub static DEMO_MODEL: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let output = mingbai()
        .current_dir(REPOSITORY)
        .args(["train", "--fixed-model-name", "demo", "--out"])
        .arg(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", said(&output));
    folder.join("demo.tar.gz")
});

pub fn mingbai() -> Command {
    Command::new(env!("CARGO_BIN_EXE_mingbai"))
}

pub fn said(output: &Output) -> String {
    format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr))
}

/// A bot in a temporary folder.
pub struct Bot(tempfile::TempDir);

impl Bot {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `pipeline` is the inside of a YAML list.
    pub fn new(pipeline: &str, data: &str) -> Self {
        Self::empty()
            .with("config.yml", format!("language: zh\npipeline: [{pipeline}]\n"))
            .with("data/nlu.yml", data)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Words are split at spaces, and `REPO` stands for the repository.
    pub fn command(&self, line: &str) -> Command {
        let mut command = mingbai();
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace().map(|word| word.replace("REPO", REPOSITORY)));
        command
    }

    /// What a command that must succeed prints.
    pub fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", said(&output));
        said(&output)
    }

    /// What a command that must fail cleanly prints.
    pub fn fail(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}: {}", said(&output));
        said(&output)
    }

    pub fn trained(self) -> Self {
        self.run("train --fixed-model-name bot");
        self
    }

    pub fn feed(&self, line: &str, input: &str) -> String {
        self.write("input", input);
        let input = std::fs::File::open(self.path("input")).unwrap();
        let output = self.command(line).stdin(Stdio::from(input)).output().unwrap();
        assert!(output.status.success(), "{}", said(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn parse(&self, text: &str) -> Value {
        serde_json::from_str(&self.feed("parse", &format!("{text}\n"))).unwrap()
    }
}

/// A reply's entities as `type.role.group=value`, in text order.
pub fn entities(reply: &Value) -> Vec<String> {
    let mut all = reply["entities"].as_array().unwrap().clone();
    all.sort_by_key(|entity| entity["start"].as_u64());
    let spell = |entity: &Value| {
        let labels: Vec<_> =
            ["entity", "role", "group"].iter().filter_map(|key| entity[key].as_str()).collect();
        format!(
            "{}={}",
            labels.join("."),
            entity["value"].as_str().map_or_else(|| entity["value"].to_string(), str::to_owned)
        )
    };
    all.iter().map(spell).collect()
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[track_caller]
pub fn assert_says(said: &str, pieces: &[&str]) {
    assert!(pieces.iter().all(|piece| said.contains(piece)), "expected {pieces:?} in:\n{said}");
}
