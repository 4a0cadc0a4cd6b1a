//! Whether a sentence looks back or ahead.

use crate::discourse::pattern;
use crate::doc::Prefer;
use crate::quantities::cursor::Cursor;

/// For the time that lies between the two places. The nearest sign counts most: in 订了28号的票 the
/// booking is past, and the 28th is not.
pub fn of(start: Cursor, end: Cursor) -> Option<Prefer> {
    let (before, after) = (start.clause_before(), end.clause_after());
    // Only the past leaves records.
    let records = pattern!(
        "^[^要订]{0,6}(?:账单|消费|流水|记录|明细|订单|交易|[话水电气]费|开销|支出|收入|销量|销售额|业绩|考勤|录像|监控|回放|发票|那笔|那单|以来)"
    );
    // The first group is a plan, and the second a deed: a verb with 了, 过 or 的.
    let verbs = pattern!(
        "(要|会[^议员]|将|想|打算|准备|计划|提醒|记得|能|可以|再|不|别|快[^递]|才)",
        "|([买购订定下单拍寄发货付款交缴转账充值扣办理请收签退存借取刷做打约挂报册职生花点送装修换诉租查吃住]",
        "(?:[上下出进][去来])?(?:[了的]|过(?:[^来去户年节夜期]|$))",
        "|[去来到看用说问坏丢停断出系映](?:了|过(?:[^来去户年节夜期]|$))|已经)",
    );
    let plans = pattern!(
        "[订定约买]|提醒|安排|打算|准备|计划|[改推延挪换调][^,]?[到成至]|能不能|可以|要在|会在|将[在于]"
    );
    let memories = pattern!("已经|还没|还不|上次|上回|那次|当时|自从|一直|至今|到现在|怎么还|到哪");
    let verb = || {
        let is_deed = verbs.captures(after)?.get(2).is_some();
        Some(if is_deed { Prefer::Past } else { Prefer::Future })
    };
    let planned = || plans.is_match(before).then_some(Prefer::Future);
    // In 28号的票订了吗, the verb is not the date's.
    let is_for_later = pattern!("^的[^,]{0,5}(?:票|房|航班|车|会|课|号|位|酒店)").is_match(after);
    match () {
        () if records.is_match(after) && !before.ends_with(['到', '成', '在']) => Some(Prefer::Past),
        () if after.starts_with('的') || before.ends_with(['到', '成', '至']) => {
            planned().or_else(|| is_for_later.then_some(Prefer::Future))
        }
        () => verb().or_else(planned),
    }
    .or_else(|| (memories.is_match(before) || memories.is_match(end.soon_after())).then_some(Prefer::Past))
}
