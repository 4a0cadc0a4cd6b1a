//! Keeps the grammar out of ordinary words: the 三 of 三亚, the 明天 of 说明天气.

use std::cell::OnceCell;

use jieba_rs::Tag;

use super::Dimension;
use super::number::MEASURE_WORDS;
use crate::lexical::segmenter::COMMON_WORDS;
use crate::text::{Span, Text, is_han};

/// Well-formed, and listed as numerals, but hardly ever meant as such.
const IDIOMS: &str = "一下|一下子|一点|一点点|一点儿|一些|一起|一样|一直|一定|一般|一切|一边|一面|一块儿|一道|一路|一头|一口气|一阵|一番|\
    一度|一时|一会|一会儿|一共|一旦|一再|一向|一生|一身|一手|一把手|一番|一一|十分|十足|千万|万一|万分|百般|三角|三毛|半天|\
    三天两头|三三两两|七七八八|三十六计|一五一十|一两|二手|一流|一半天|一分|一刻|一带|一味|一心|一律|一致|一同|一齐|一大早|一早";
const PAID_IN_MONEY: &str = "话费|红包|零钱|押金|运费|车费|邮费|现金|小费|定金|优惠券|代金券";
/// A dictionary word may begin with one of these and still end in a true number or time.
const HARMLESS_PREFIXES: &str = "每这那到至从在于是约近共各满等前后头另有打";

pub struct Words<'a> {
    text: &'a Text,
    /// Cut when first needed, and with no guessing at unknown words.
    words: OnceCell<Vec<Tag<'a>>>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, words: OnceCell::new() }
    }

    fn at(&self, offset: usize) -> Option<&Tag<'a>> {
        let words = self.words.get_or_init(|| COMMON_WORDS.tag(self.text.lower.as_str(), false));
        words.get(words.partition_point(|word| word.end <= offset))
    }

    /// Whether a lone numeral follows a surname and counts nothing: 张三, 王五.
    fn ends_a_name(&self, span: Span) -> bool {
        let rest = self.text.lower.slice(Span::new(span.end, self.text.len()));
        let follows_surname =
            span.start > 0 && "张王李赵刘陈杨孙吴老小阿".contains(self.text.chars()[span.start - 1]);
        follows_surname && !MEASURE_WORDS.split('|').any(|measure| rest.starts_with(measure))
    }

    /// Whether `span` can be a `dimension`, given the words that it lies in.
    pub fn allow(&self, dimension: Dimension, span: Span) -> bool {
        let slice = |start, end| self.text.lower.slice(Span::new(start, end));
        let (found, is_one_of) =
            (slice(span.start, span.end), |list: &str, word| list.split('|').any(|listed| listed == word));
        if !found.contains(is_han) {
            return true;
        }
        let Some((first, last)) = self.at(span.start).zip(self.at(span.end - 1)) else { return true };
        let (before, after) = (slice(first.start, span.start), slice(span.end, last.end));
        let is_in_one_word = first.end >= span.end;
        if before.contains(is_han) && !(before.chars().count() == 1 && HARMLESS_PREFIXES.contains(before)) {
            return false;
        }
        // 等了半天 is for ages, and 请半天假 is half a day.
        let is_half_day = || {
            found == "半天"
                && !slice(span.start.saturating_sub(1), span.start).contains(['了', '大', '老', '好'])
                && (slice(span.end, self.text.len()).starts_with(['假', '的', '就'])
                    || slice(0, span.start).ends_with(['请', '休', '租', '要', '假', '包', '订', '用']))
        };
        if is_half_day() {
            return true;
        }
        if is_in_one_word && is_one_of(IDIOMS, slice(span.start, last.end)) {
            return false;
        }
        let next_is_noun = || self.at(span.end).is_some_and(|next| next.tag.starts_with('n'));
        let is_numeric_word = matches!(last.tag, "m" | "q" | "mq" | "t");
        match dimension {
            // 两块蛋糕 is cake, and 一块去 is together; 50块 of anything is more often its price.
            Dimension::AmountOfMoney if found.ends_with('块') => {
                let is_price = span.len() > 2 && !found.starts_with('十')
                    || self.at(span.end).is_some_and(|next| is_one_of(PAID_IN_MONEY, next.word));
                after.is_empty()
                    && (is_price || !next_is_noun())
                    && (found != "一块" || self.at(span.end).is_none_or(|next| next.tag != "v"))
            }
            Dimension::Number | Dimension::Ordinal if after.is_empty() => {
                span.len() > 1 || !self.ends_a_name(span)
            }
            Dimension::Number | Dimension::Ordinal => {
                let after =
                    after.strip_prefix(['多', '余', '来']).filter(|_| span.len() > 1).unwrap_or(after);
                let counts = after.is_empty()
                    || is_one_of(MEASURE_WORDS, after)
                    || ((is_numeric_word || found == "两")
                        && MEASURE_WORDS.split('|').any(|measure| after.starts_with(measure)));
                counts && (found != "零" || after == "个")
            }
            // A word that only begins in the span, like the 分开 of 二十分开演, is the dictionary's mistake.
            _ if !is_in_one_word => true,
            _ if after.is_empty() => {
                dimension == Dimension::Time || span.len() > 2 || !matches!(last.tag, "nr" | "ns")
            }
            Dimension::Time => is_numeric_word || last.word.ends_with("天气"),
            _ => is_numeric_word,
        }
    }
}
