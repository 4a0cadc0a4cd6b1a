//! Words beside a time that make it another one. Half a phrase is worse than none.

use crate::discourse::pattern;
use crate::quantities::cursor::Cursor;

/// Whether the time between the two places is only part of a phrase. If so, `end` moves past the rest.
pub fn change_meaning(start: Cursor, end: &mut Cursor) -> bool {
    let leads = pattern!(
        // 第九个周日, 隔周五
        "(?:(?:第|最后|倒数).{1,3}个|每?隔一?个?|[那某哪]一?个|[农阴旧]历|闰",
        // 第二天早上, 那个月5号, 几月3号: the day is one that we do not know.
        "|(?:第.{1,2}|[那当某哪隔次同前后]一?个?|几)[天日月周]的?|节[前后]的?",
        r"|\d[/.]|[几数]|《[^》]*)$",
    );
    let follows = pattern!(
        "^(?:的?之?[前后]?的?(?:第|倒数|最后|头)[0-9一二两三四五六七八九十几]+个?(?:天|日|周|星期|礼拜|月|季度|工作日)",
        "|的?[前后头]几个?(?:天|周|月)",
        r"|的[上下前后]一?个?(?:周|星期|礼拜|月)|[上中下]旬|[/:]\d+",
        // 五一路 and 五月天 are names.
        "|(?:[东西南北中]?路[^上过]|[东西南北中]?路$|大道|广场|小区|天的?[歌演]))",
    );
    let rest = follows.find(end.clause_after()).map(|rest| end.take(rest.len()));
    rest.is_some() || leads.is_match(start.clause_before())
}
