use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Folding, is_han};

/// A language's primary code, such as `zh`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Language(String);

impl Language {
    /// Takes a code, a locale (`zh-CN`) or the name of a spaCy model (`zh_core_web_sm`).
    pub fn new(name: &str) -> Self {
        let code = name.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        Self(match code.as_str() {
            "cn" | "chinese" | "中文" => "zh".to_owned(),
            "english" => "en".to_owned(),
            _ => code,
        })
    }

    /// Chinese if most of the texts hold an ideograph, and otherwise English.
    pub fn of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let lead: i64 = texts.map(|text| if text.contains(is_han) { 1 } else { -1 }).sum();
        Self::new(if lead >= 0 { "zh" } else { "en" })
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    pub fn is_chinese(&self) -> bool {
        self.0 == "zh"
    }

    pub fn folding(&self) -> Folding {
        if self.is_chinese() { Folding::WidthAndTraditional } else { Folding::Width }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
