//! Spreadsheets, through the commands.

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};
use crate::server::Server;

const FAQ: &str = "标准问,相似问,答案
怎么退款,我要退钱|退款流程是什么|钱能退吗,七天内可在订单页申请。
几点开门,营业时间|你们什么时候上班|几点关门,九点到十八点。
运费多少,包邮吗|快递费怎么算|邮费贵不贵,满九十九元包邮。
";

#[test]
fn a_folder_with_only_a_workbook_trains_and_answers() {
    let bot = Bot::empty().with("faq.csv", encoding_rs::GBK.encode(FAQ).0).with("data/~$faq.xlsx", "a lock");
    bot.run("data convert --data faq.csv --out data/faq.xlsx");
    std::fs::remove_file(bot.path("faq.csv")).unwrap();
    let bot = bot.trained();
    let reply = bot.parse("退款怎么弄");
    assert_eq!(reply["intent"]["full_retrieval_intent_name"], "faq/怎么退款", "{reply}");
    assert_eq!(
        reply["response_selector"]["default"]["response"]["responses"][0]["text"],
        "七天内可在订单页申请。"
    );
    assert_eq!(bot.parse("给我讲个笑话吧")["intent"]["name"], "nlu_fallback");
}

#[test]
fn a_project_trains_the_same_model_from_each_kind_of_sheet() {
    let data = format!("{SMALL_DATA}- synonym: 北京\n  examples: |\n    - 帝都\n");
    let bot = Bot::new(&format!("{LIGHT}, EntitySynonymMapper"), &data).trained();
    for kind in ["csv", "tsv", "xlsx"] {
        assert_says(
            &bot.run(&format!("data convert --out {kind} -f {kind}")),
            &["6 examples", "nlu_converted.rest.yml"],
        );
        bot.run(&format!("train --data {kind} --fixed-model-name {kind}"));
        let [ours, theirs] =
            ["bot", kind].map(|name| std::fs::read(bot.path(&format!("models/{name}.tar.gz"))).unwrap());
        assert!(ours == theirs, "{kind}");
    }
}

#[test]
fn a_sheet_serves_as_test_data_in_a_command_and_in_a_request() {
    let sheet = "text;intent\n你好呀;greet\n深圳天气怎么样;greet\n";
    let bot = Bot::new(LIGHT, SMALL_DATA).with("test.csv", sheet).trained();
    bot.run("test -u test.csv");
    assert_eq!(bot.json("results/summary.json")["intent_accuracy"], 50.0);
    let posted = Server::start(&bot, "--enable-api").post("/model/test/intents", sheet);
    assert_eq!(posted.json["summary"]["intent_accuracy"], 50.0, "{}", posted.json);
}

#[test]
fn a_sheet_that_cannot_be_read_says_why() {
    let bot = Bot::new(LIGHT, SMALL_DATA)
        .with("bare.csv", "你好,greet\n")
        .with("old.xls", [0xD0, 0xCF])
        .with("locked.xlsx", [0xD0, 0xCF]);
    assert_says(&bot.fail("train --data bare.csv"), &["bare.csv", "`text` and `intent`"]);
    assert_says(&bot.fail("train --data old.xls"), &["old.xls", "as .xlsx or CSV"]);
    assert_says(&bot.fail("train --data locked.xlsx"), &["locked.xlsx", "no password"]);

    let mut bomb = zip::ZipWriter::new(std::fs::File::create(bot.path("bomb.xlsx")).unwrap());
    bomb.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::copy(&mut std::io::Read::take(std::io::repeat(b' '), 100_000_001), &mut bomb).unwrap();
    bomb.finish().unwrap();
    assert_says(&bot.fail("train --data bomb.xlsx"), &["limit of 100 MB"]);
}

#[test]
fn an_faq_of_hundreds_of_questions_tells_them_apart() {
    let things = "手机 电脑 冰箱 空调 电视 耳机 相机 手表 音箱 风扇 台灯 水壶 烤箱 键盘 鼠标 平板 路由器 洗衣机 打印机 投影仪";
    let topics = "保修 退货 安装 清洗 充电 配送 发票 价格 颜色 尺寸 重量 库存 折扣 维修 配件";
    let pairs = Vec::from_iter(itertools::iproduct!(things.split(' '), topics.split(' ')));
    let rows = pairs.iter().map(|(thing, topic)| format!("{thing}的{topic}问题,想了解{thing}{topic},好\n"));
    let bot = Bot::new("JiebaTokenizer, DIETClassifier, ResponseSelector", "")
        .with("data/faq.csv", format!("标准问,相似问,答案\n{}", String::from_iter(rows)))
        .trained();
    let asked =
        String::from_iter(pairs.iter().map(|(thing, topic)| format!("请问{topic}怎么样，我说的是{thing}\n")));
    for (line, (thing, topic)) in bot.feed("parse", &asked).lines().zip(&pairs) {
        let reply: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(reply["intent"]["full_retrieval_intent_name"], format!("faq/{thing}的{topic}问题"));
    }
}
