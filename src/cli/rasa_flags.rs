//! Rasa's words and flags that mean nothing here, so that scripts written for it keep working.

use std::ffi::OsString;

use super::terminal;
use crate::error::{Origin, Result};

enum Handling {
    /// Noted and passed over, with its value if it takes one.
    Switch,
    Valued,
    /// Ignoring it would mislead.
    Refused(&'static str),
}

use Handling::{Refused, Switch, Valued};

const NO_DIALOGUE: &str =
    "mingbai understands messages and holds no conversations; point Rasa Core at it for that";

const FLAGS: [(&str, Handling); 11] = [
    (
        "--force --debug-plots --dump-stories --persist-nlu-data --skip-validation --no-prompt --no-plot",
        Switch,
    ),
    ("--augmentation --validation-max-history --max-history --logging-config-file --language -l", Valued),
    ("--syslog-address --syslog-port --syslog-protocol --response-timeout --jwt-private-key", Valued),
    ("--finetune --epoch-fraction", Refused("every training starts afresh, which takes seconds")),
    ("--dry-run", Refused("use `mingbai data validate` to check a project without training")),
    ("--fail-on-validation-warnings", Refused("run `mingbai data validate --fail-on-warnings` first")),
    (
        "--ssl-certificate --ssl-keyfile --ssl-ca-file --ssl-password",
        Refused("the server speaks plain HTTP; put a TLS proxy in front"),
    ),
    ("--credentials --connector", Refused(NO_DIALOGUE)),
    ("--stories -s --e2e --evaluate-model-directory", Refused(NO_DIALOGUE)),
    ("--use-syslog", Refused("logs go to standard error, or to `--log-file`")),
    ("--runs -r --percentages", Refused("compare configs with `-c A B --cross-validation`")),
];

/// The arguments, less those that only Rasa needs.
pub fn strip(mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    // `train nlu`, `data split nlu` and the like: NLU is all that there is.
    let takes_part = |word: &OsString| {
        ["train", "test", "shell", "split", "convert", "run", "validate"].iter().any(|verb| word == verb)
    };
    if let Some(verb) = arguments.iter().take(3).position(takes_part) {
        match arguments.get(verb + 1).and_then(|word| word.to_str()) {
            Some("nlu") => drop(arguments.remove(verb + 1)),
            Some(part @ ("core" | "actions" | "stories")) => return Err(Origin::new(part).error(NO_DIALOGUE)),
            _ => {}
        }
    }
    let is_training = arguments.get(1).is_some_and(|verb| verb == "train");
    let (mut kept, mut arguments) = (Vec::new(), arguments.into_iter());
    while let Some(argument) = arguments.next() {
        let typed = argument.to_string_lossy();
        let flag = typed.split('=').next().unwrap_or_default();
        let listed = FLAGS
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name == flag))
            .map(|(_, handling)| handling);
        match listed.or((is_training && flag == "--endpoints").then_some(&Valued)) {
            None => kept.push(argument),
            Some(Refused(reason)) => {
                return Err(Origin::new(flag).error(format!("this flag is not supported: {reason}")));
            }
            Some(handling) => {
                terminal::note(format!("{flag} has no effect here"));
                if matches!(handling, Valued) && !typed.contains('=') {
                    arguments.next();
                }
            }
        }
    }
    Ok(kept)
}
