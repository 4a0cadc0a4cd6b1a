//! What a clause's wording says of its purpose.

use super::pattern;
use crate::text::Language;

/// Whether it is worded as a request or a question.
pub fn asks(clause: &str) -> bool {
    pattern!(
        "帮|请|麻烦|给我|替我|我要|我想|我得|想[问要把知请让]|问[一问下]|打听|能不能|能否|可不可以|有没有|怎么|咋|多少|多久|哪|几点|啥|什么时候",
        "|[吗吧]$|把|赶紧|赶快|快点|一下|申请|要求|必须|直接|就想|只想",
        r"|\b(?:please|can you|could you|can i|i want|i need|i'd like|i would like|how|what|where|when|tell me)\b",
    )
    .is_match(clause)
}

/// Whether it has a pronoun or a particle, as no name or value does.
pub fn is_sentence(words: &str) -> bool {
    pattern!(r"[我你咱了吗呢又没]|\b(?:i|me|my|you|your|it|is)\b").is_match(words)
}

/// Whether it tells of what happened, or of what was said or thought.
pub fn narrates(clause: &str) -> bool {
    pattern!(
        "之前|以前|上次|上回|上周|上个|去年|昨|前[天几两阵]|刚|已经|本来|原本|以为|听说|当初|结果|从来|一直|都|也|[^再]说|过",
        r"|\b(?:was|were|had|already|yesterday|last|ago|said|told|used to)\b",
    )
    .is_match(clause)
}

/// The bytes of a short answer's content, less the words around it: 就叫高兴吧 is 高兴.
pub fn answer_in(clause: &str) -> Option<std::ops::Range<usize>> {
    let answer = pattern!(
        r"^(?:叫我|\p{Han}{1,4}[写填]|那个|这个|[嗯呃哦噢额啊那就是写用填选叫从去]|我叫|我是|我姓|姓名|名字|好像|应该|大概|(?:um|uh|it'?s|it is|i'?m|i am|my name is|call me|this is|the|just|use)\b|\s)*",
        r"(.*?)(?:[吧啊呀呢哈了]|就行|就好|走|出发|就可以|那个|这个|\bplease|\bone|\s)*$",
    );
    answer.captures(clause)?.get(1).map(|content| content.range()).filter(|content| !content.is_empty())
}

/// Model-written ways to say yes, and to say no.
pub fn yes_and_no(language: &Language) -> [std::str::Lines<'static>; 2] {
    let lists = if language.is_chinese() {
        [include_str!("answers/yes-zh.txt"), include_str!("answers/no-zh.txt")]
    } else {
        [include_str!("answers/yes-en.txt"), include_str!("answers/no-en.txt")]
    };
    lists.map(str::lines)
}

/// Whether it is a greeting, thanks or a goodbye, and nothing else.
pub fn is_courtesy(clause: &str) -> bool {
    pattern!(
        "^(?:[你您]好|嗨|哈[喽啰]|在吗|[早晚]上好|谢谢你?|多谢|感谢|辛苦了|再见|拜拜|回见",
        "|hi|hello|hey|good (?:morning|evening)|thanks|thank you|bye|goodbye|see you)[啊呀啦了]?$",
    )
    .is_match(clause)
}
