//! The words that several parts of the page use.

use super::markup::Words;
use crate::eval::Outcome;

pub const SENTENCE: Words = Words("Sentence", "句子");
pub const LABELLED: Words = Words("Labelled", "标注");
pub const ANSWERED: Words = Words("Answered", "回答");
pub const WHERE: Words = Words("Where", "位置");
pub const RIGHT: Words = Words("right", "答对");
pub const FELL_BACK: Words = Words("fell back", "兜底");
pub const WRONG: Words = Words("wrong", "答错");

/// An outcome's name, and its class in the style sheet.
pub fn outcome(outcome: Outcome) -> (Words, &'static str) {
    match outcome {
        Outcome::Right => (RIGHT, "right"),
        Outcome::FellBack => (FELL_BACK, "fell_back"),
        Outcome::Wrong => (WRONG, "wrong"),
    }
}

/// The caption of a figure of the summary.
pub fn figure(name: &'static str) -> Words {
    match name {
        "right" => RIGHT,
        "fell_back" => FELL_BACK,
        "wrong" => WRONG,
        "wrong_intent" => Words("acted on a wrong intent", "执行了错误的意图"),
        "intent_accuracy" => Words("best guess's accuracy", "首选意图准确率"),
        "intent_macro_f1" => Words("best guess's macro F1", "首选意图宏平均 F1"),
        "entity_f1" => Words("entity F1", "实体 F1"),
        "entity_precision" => Words("entity precision", "实体精确率"),
        "entity_recall" => Words("entity recall", "实体召回率"),
        "sentence_accuracy" => Words("best guess wholly right", "首选结果整句正确"),
        "fallback_rate" => Words("all fallbacks, wanted or not", "全部兜底（含应当兜底的）"),
        "several_requests" => Words("several requests, all found", "多个请求全部识别"),
        "refusals" => Words("refusals found", "否定的请求被识别"),
        "relation_accuracy" => Words("relation accuracy", "关系准确率"),
        "relation_macro_f1" => Words("relation macro F1", "关系宏平均 F1"),
        "trigger_f1" => Words("trigger F1", "触发词 F1"),
        "argument_f1" => Words("argument F1", "论元 F1"),
        other => Words(other, other),
    }
}
