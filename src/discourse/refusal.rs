//! Words that turn a request down (别开灯), as against negatives that belong to it (收不到验证码).

use std::ops::Range;

use super::pattern;
use crate::text::{self, Key};

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The bytes of the refusing words. What is left of the clause says what is refused.
    pub cue: Range<usize>,
    /// A firm cue (别, don't) refuses whatever follows. A loose one (不…了) may only describe a state.
    pub is_firm: bool,
    /// The first character or word that is negated; the default key if nothing follows the cue.
    pub head: Key,
}

pub fn find(clause: &str) -> Option<Refusal> {
    // The leftmost match wins, and of those the first, so a harmless phrase hides the cue inside it.
    let cues = pattern!(
        "要不[要然]?|不得不|不能不|(?:别|不要)忘|[特分区个级类性识告差鉴辨判派道离]别|别[的人墅处名克扭致]|不[要用](?:钱|紧|谢|客气)|不想要",
        "|没想到|没说清|不[^不]{1,6}不行|(?:怎么|咋|为什么|为啥|为何|干嘛|如果|要是|假如|万一).*",
        r"|\b(?:why|if)\b.*|\b(?:don'?t|do not) forget\b",
        "|(?<firm>(?:千万|可)?(?:别|甭|勿|不要|不用|不必|无需|无须|不需要|没必要|用不着|不许|不打算|不准备)再?",
        "|不是(?:想?要|想|[让叫要]你们?|来|问|说要)|没有?(?:说要|说过要|[让叫]你们?|想要?|打算|要求)|谁[让叫要]你们?|谁说我?要?",
        r"|^(?:please |just |no |so |and |actually )*(?:don'?t|do not|never)\b|\bno need (?:to|for)\b",
        r"|\b(?:don'?t|do not|no longer|didn'?t|did not|never) (?:want|need|wish|mean|ask|say|asked|said)\b(?: you| me)?(?: to\b| for\b)?",
        r"|\bnot (?:trying|asking|looking|calling|here|going)\b(?: you)?(?: to\b| for\b| about\b)?)",
        r"|(?<loose>不想再?|不愿意?|没说|(?:就|还是|的事)(?:免了|算了)|先(?:放一放|等等|缓缓)|^not\b|^skip\b|^forget\b)|(?<bare>不是?)",
    );
    let is_question = pattern!("[吗么嘛呢]$|吧\\?$").is_match(clause.trim_suffix("?"))
        && !pattern!("(?:好|行|可以)[吗么]\\??$").is_match(clause);
    cues.captures_iter(clause).find_map(|found| {
        let cue = ["firm", "loose", "bare"].into_iter().find_map(|kind| found.name(kind))?;
        let (before, after) = (&clause[..cue.start()], &clause[cue.end()..]);
        // 能不能, 是不是 and 用不用 ask. So does 不用身份证能办吗, but 能不退吗 refuses.
        let is_either_or = cue.as_str().starts_with(['不', '没'])
            && before.chars().next_back() == clause[cue.start()..].chars().nth(1);
        if is_either_or || is_question && !before.contains("能") && !before.contains("可以") {
            return None;
        }
        if found.name("bare").is_some() && !negates_a_wish(before, after) {
            return None;
        }
        let negated = pattern!(r"^(?:给我们?|帮我们?|我|你们?|把|再|\s)*").replace(after, "");
        let chars: Vec<char> =
            negated.trim_end_matches(['了', '啦', '吧', '哈', '啊', '呀', '?']).chars().collect();
        let head = text::units(&chars).first().map_or_default(|unit| Key::of(unit.of(&negated)));
        Some(Refusal { cue: cue.range(), is_firm: found.name("firm").is_some() && !chars.is_empty(), head })
    })
}

/// Whether a bare 不 says "I won't", and not "it can't" (打不开) or "it isn't" (不对).
fn negates_a_wish(before: &str, after: &str) -> bool {
    let opens = pattern!("^[哦噢]?(?:我们?)?[也又并]?$|(?:先|暂时|暂且|暂|就|还是)$").is_match(before);
    let is_state =
        after.starts_with(|c| "了知太会能行好对够懂清记小过错少然管仅但喜满舒方见明认同".contains(c));
    let is_result = after.starts_with(|c| "到着上开动起出进来去住下掉完成通得".contains(c));
    !is_state && (opens || !is_result && pattern!("了[吧哈啊]?$").is_match(after))
}

/// Whether a clause takes back what came before it: 算了, never mind.
pub fn is_withdrawal(clause: &str) -> bool {
    pattern!(
        "^(?:[哦噢唉哎啊那我]|想想|想了想|我看)*(?:(?:还是|就|先)*(?:算了|不用了|免了|不必了|不对|说错了|当我没说)+|(?:还是|先)(?:不要?了|别了))[吧哈啦]?$",
        "|^(?:actually |oh |no |wait )*(?:never ?mind|forget (?:it|that)|scratch that|don'?t bother|i changed my mind)$",
    )
    .is_match(clause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_are_told_from_negatives_that_belong_to_a_request() {
        let refused = [
            "别开灯",
            "我不是要退款",
            "先不用退了",
            "不分期了",
            "提额就免了",
            "能不能别取消",
            "别退好吗",
            "please don't cancel it",
        ];
        let kept = [
            "收不到验证码",
            "能不能退",
            "我不想要了",
            "别忘了开票",
            "怎么还不发货",
            "换个别的",
            "停车不要钱吧",
            "门打不开了",
            "不用身份证能办吗",
            "i don't get texts",
        ];
        assert_eq!(refused.map(|clause| find(clause).map(|_| clause)), refused.map(Some));
        assert_eq!(kept.map(find), kept.map(|_| None));
        assert_eq!(find("不要给我放香菜"), Some(Refusal { cue: 0..6, is_firm: true, head: Key::of("放") }));
    }
}
