use proptest::prelude::*;
use rust_xlsxwriter::{Format, Workbook};

use super::*;
use crate::data::inline;

/// Each example as `intent: text`, each response as `name = text`, and each note.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mut reader = Reader::default();
    match reader.read_sheet(Origin::new("f"), bytes.as_ref()) {
        Ok(has_header) => assert!(has_header),
        Err(error) => return vec![error.to_string()],
    }
    let Reader { data, notes, .. } = reader;
    let examples = data.examples.iter().map(|example| {
        format!("{}: {}", example.intent.as_deref().unwrap_or_default(), inline::render(example))
    });
    let responses = data.responses.iter().map(|(name, all)| {
        format!("{name} = {}", all.iter().filter_map(|one| one["text"].as_str()).join(" / "))
    });
    itertools::chain!(examples, responses, notes.iter().map(ToString::to_string)).collect()
}

#[test]
fn examples_read_alike_however_they_were_saved() {
    let plain = "文本,意图\n你好,greet\n007,greet\n[北京](city)天气,weather\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain.to_owned(),
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")),
        format!("sep=;\n{}", plain.replace(',', ";")),
        "客服语料,,\n,,\nNo., TEXT ,Intent（必填）\n1,你好,greet\n\n2,=\"007\",greet\n,,\n3,[北京](city)天气,weather".to_owned(),
        "意图,标准问,相似问\ngreet,你好,007|你好\nweather,[北京](city)天气".to_owned(),
"意圖,例句\ngreet,你好\n,007\nweather,[北京](city)天气\n".to_owned(),
        "intent,examples\ngreet,\"你好\n007\"\nintent,examples\nweather,[北京](city)天气\n".to_owned(),
    ];
    let gbk = encoding_rs::GBK.encode(plain).0.into_owned();
    for file in texts.map(String::into_bytes).into_iter().chain([gbk, utf16]) {
        assert_eq!(
            read(&file),
            ["greet: 你好", "greet: 007", "weather: [北京](city)天气"],
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

const FAQ: [&str; 6] = [
    "faq/退款／退货: 退款/退货",
    "faq/退款／退货: 我要退钱",
    "faq/退款／退货: 不想要了",
    "faq/几点开门: 几点开门",
    "utter_faq/退款／退货 = 七天内",
    "utter_faq/几点开门 = 九点",
];

#[test]
fn similar_questions_come_in_a_cell_in_columns_or_in_rows() {
    for file in [
        "标准问,相似问,答案\n退款/退货,我要退钱|不想要了,七天内\n几点开门,,九点",
        "Question,Similar,Answer\n退款/退货,\"我要退钱\r\n不想要了\",七天内\n几点开门,,九点",
        "分类,标准问题,相似问1,相似问2,答案\n售后,退款/退货,我要退钱,不想要了,七天内\n门店,几点开门,,,九点",
        "问题,答案,相似问法,\n退款/退货,七天内,我要退钱,不想要了\n几点开门,九点",
        "标准问,相似问,答案\n退款/退货,我要退钱,七天内\n,不想要了,\n几点开门,,九点",
        "标准问,相似问,答案\n退款/退货,我要退钱,七天内\n几点开门,,九点\n退款/退货,不想要了,七天内",
    ] {
        assert_eq!(read(file), FAQ, "{file}");
    }
}

#[test]
fn what_is_ambiguous_is_told_with_its_row() {
    for (file, told) in [
        ("text,intent\n\n\n你好,请问,greet", "f:4: this row is left out: it has more cells"),
        ("text,intent\n你好,greet\n再见,", "f:3: this row is left out: it has no intent"),
        ("intent,text\ngreet,你好\ngreet,您好\n,再见", "f:4: this row is left out: it has no intent"),
        ("text,intent\n\"你好,greet\n再见,bye", "f:2: a quote is never closed"),
        ("text,intent\n\"他说,greet\n再见,bye\n我要\"退款\",refund", "f:2: a quote is never closed"),
        ("问题,答案,相似问\n退款,七天内,可申请,退钱", "f:2: this row is left out: it has more cells"),
        ("text,intent\n你好,Ｇreet.\n您好,greet", "f:2: `Ｇreet.` is read as `greet`"),
        ("text,intent,Intent\n你好,a,b", "f:1: columns B and C are both `intent`"),
        ("问题,相似问,答案\n,退钱,七天内", "f:2: this row is left out: it has no standard question"),
        (
            "问题,相似问,答案\n退款,,七天内\n,几点开门,九点",
            "f:3: this row is left out: it has an answer of its own",
        ),
        ("问题,答案\n退款,", "f:2: `退款` is left out: it has no answer"),
    ] {
        assert!(read(file).last().unwrap().starts_with(told), "{:?}", read(file));
    }
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let (mut book, plain) = (Workbook::new(), Format::new());
    book.add_worksheet().set_name("说明").unwrap().write(0, 0, "请按模板填写").unwrap();
    let faq = book.add_worksheet();
    faq.merge_range(0, 0, 0, 2, "常见问题", &plain)
        .unwrap()
        .write_row(2, 0, ["标准问", "相似问", "答案"])
        .unwrap();
    faq.merge_range(3, 0, 4, 0, "退款/退货", &plain)
        .unwrap()
        .merge_range(3, 2, 4, 2, "七天内", &plain)
        .unwrap();
    faq.write_column(3, 1, ["我要退钱", "不想要了"])
        .unwrap()
        .write_row(6, 0, ["几点开门", "", "九点"])
        .unwrap();
    let codes = book.add_worksheet().write_row(0, 0, ["text", "intent"]).unwrap();
    codes.merge_range(1, 1, 4, 1, "code", &plain).unwrap();
    for (row, number, format) in
        [(1, 7.0, "000"), (2, 123456789012.0, "General"), (3, 0.5, "0%"), (4, 46392.0, "yyyy-mm-dd")]
    {
        codes.write_with_format(row, 0, number, &Format::new().set_num_format(format)).unwrap();
    }
    book.add_worksheet()
        .set_name("旧")
        .unwrap()
        .set_hidden(true)
        .write_row(0, 0, ["text", "intent"])
        .unwrap();

    let found = read(book.save_to_buffer().unwrap());
    assert_eq!([&found[..4], &found[8..10]].concat(), FAQ);
    assert_eq!(found[4..8], ["code: 007", "code: 123456789012", "code: 50%", "code: 2027-01-05"]);
    assert_eq!(found[10], "f[旧]: not read, as it is hidden");
    assert!(found[11].starts_with("f[说明]: not read"), "{found:?}");
}

#[test]
fn a_small_workbook_that_stands_for_too_much_text_is_refused() {
    let mut book = Workbook::new();
    book.add_worksheet().write_column(0, 0, vec!["长".repeat(30_000); 1200]).unwrap();
    assert!(read(book.save_to_buffer().unwrap())[0].contains("limit of 100 MB"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded_cases() })]

    #[test]
    fn what_is_written_reads_back_and_is_no_formula(texts in prop::collection::vec("[=+@'\",;|0a你-]{1,6}", 1..5)) {
        let example = |text: &String| Example { text: text.clone(), intent: Some("=x".into()), entities: Vec::new(), metadata: None, origin: Origin::default() };
        let data = TrainingData { examples: texts.iter().map(example).collect(), ..TrainingData::default() }.part_for_sheet().0;
        let expected = texts.iter().unique().map(|text| format!("=x: {text}")).collect_vec();
        for format in [SheetFormat::Csv, SheetFormat::Tsv, SheetFormat::Xlsx] {
            prop_assert_eq!(&read(data.render_sheet(format).unwrap()), &expected);
        }
        let file = data.render_sheet(SheetFormat::Csv).unwrap();
        for record in csv::Reader::from_reader(&file[..]).records() {
            prop_assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
        }
    }

    #[test]
    fn no_text_panics(text in "(text,intent\n|问题;相似问;答案\n)[\",;\n\r|\\[\\]()a你 ]{0,30}") {
        let _ = Reader::default().read_sheet(Origin::new("f"), text.as_bytes());
    }
}
