use super::*;
use crate::math;
use crate::text::Language;

fn bert(depth: Depth) -> Encoder {
    Encoder::load(&Weights::default_for(&Language::new("zh")).convert(depth).unwrap(), &Shared::default())
        .unwrap()
}

fn encoded(encoder: &Encoder, texts: &[&str]) -> Vec<Doc> {
    let mut docs =
        texts.iter().map(|text| Doc::new(Text::new(*text, Folding::WidthAndTraditional))).collect_vec();
    encoder.encode(&mut docs, true).unwrap();
    docs
}

fn char_vector(doc: &Doc, at: usize) -> Vec<f32> {
    let mut vector = vec![0.0; 768];
    doc.features.char_vectors.as_ref().unwrap().write([Span::new(at, at + 1)], &mut vector);
    vector
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    math::dot(a, b) / (math::dot(a, a) * math::dot(b, b)).sqrt()
}

#[test]
fn int8_vectors_agree_with_an_independent_f32_run() {
    #[derive(Deserialize)]
    struct Reference {
        text: String,
        sentence: Vec<f32>,
        offset: usize,
        character: Vec<f32>,
    }
    let (encoder, references) =
        (bert(Depth::AtMost(4)), include_str!("../../tests/fixtures/bert-reference.jsonl"));
    for line in references.lines() {
        let reference: Reference = serde_json::from_str(line).unwrap();
        let doc = encoded(&encoder, &[&reference.text]).remove(0);
        for (ours, theirs) in [
            (&doc.features.sentence_vector, &reference.sentence),
            (&char_vector(&doc, reference.offset), &reference.character),
        ] {
            assert!(cosine(ours, theirs) > 0.995, "{}: {}", reference.text, cosine(ours, theirs));
            assert!((math::dot(ours, ours) / math::dot(theirs, theirs) - 1.0).abs() < 0.03);
        }
    }
}

#[test]
fn each_family_and_file_format_gives_the_vectors_of_transformers() {
    #[derive(Deserialize)]
    struct Reference {
        model: String,
        text: String,
        sentence: Vec<f32>,
        span: [usize; 2],
        word: Vec<f32>,
    }
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/encoders");
    for line in include_str!("../../tests/fixtures/encoders/vectors.jsonl").lines() {
        let Reference { model, text, sentence, span: [start, end], word } =
            serde_json::from_str(line).unwrap();
        let weights = if model.starts_with('.') {
            Weights::Folder(fixtures.join(&model))
        } else {
            Weights::on_hub(&model)
        };
        let encoder = Encoder::load(&weights.convert(Depth::Natural).unwrap(), &Shared::default()).unwrap();
        let mut docs = [Doc::new(Text::new(text, Folding::Width))];
        encoder.encode(&mut docs, true).unwrap();
        let (features, mut own_word) = (&docs[0].features, vec![0.0; word.len()]);
        features.char_vectors.as_ref().unwrap().write([Span::new(start, end)], &mut own_word);
        // Rounding the weights to seven bits adds up over a real model's twelve layers.
        let least = if model.starts_with('.') { 0.995 } else { 0.99 };
        for (ours, theirs) in [(&features.sentence_vector, &sentence), (&own_word, &word)] {
            assert!(cosine(ours, theirs) > least, "{model}: {}", cosine(ours, theirs));
            assert!((math::dot(ours, ours) / math::dot(theirs, theirs) - 1.0).abs() < 0.03, "{model}");
        }
    }
}

#[test]
fn batch_mates_change_no_bit_and_long_text_is_read_to_its_end() {
    let (encoder, long) = (bert(Depth::Natural), "今天天气很好，".repeat(120) + "我要去上海");
    let texts = ["明天上海天气怎么样", "", &long, "好"];
    let together = encoded(&encoder, &texts);
    for (text, doc) in texts.iter().zip(&together) {
        assert_eq!(encoded(&encoder, &[text])[0].features.sentence_vector, doc.features.sentence_vector);
    }
    let short = encoded(&encoder, &["今天天气很好，我要去上海"]).remove(0);
    assert!(cosine(&char_vector(&together[2], together[2].text.len() - 1), &char_vector(&short, 11)) > 0.7);
}

#[test]
fn idle_cores_change_no_bit() {
    let (encoder, texts) = (bert(Depth::Natural), ["明天上海天气怎么样", &"今天天气很好，".repeat(60)]);
    let vectors =
        || encoded(&encoder, &texts).into_iter().map(|doc| doc.features.sentence_vector).collect_vec();
    let (helped, _load) = (vectors(), Vec::from_iter((0..1024).map(|_| crate::cores::Busy::begin())));
    assert_eq!(helped, vectors());
}

#[test]
fn the_pruned_encoder_is_half_the_size_and_sees_what_the_whole_layers_see() {
    let size = |depth| {
        let folder = Weights::default_for(&Language::new("zh")).convert(depth).unwrap();
        folder.blob(LAYERS_FILE).unwrap().bytes().len()
    };
    assert!(2 * size(Depth::Natural) < size(Depth::AtMost(6)));
    let texts = include_str!("../../benches/unrelated-tune.txt").lines().take(100).collect_vec();
    let [pruned, whole] = [Depth::Natural, Depth::AtMost(6)].map(|depth| {
        encoded(&bert(depth), &texts).into_iter().map(|doc| doc.features.sentence_vector).collect_vec()
    });
    for ((own, text), index) in pruned.iter().zip(&texts).zip(0..) {
        let likeness = whole.iter().map(|other| cosine(own, other)).collect_vec();
        assert!(math::argmax(&likeness) == index && likeness[index] > 0.85, "{text}: {}", likeness[index]);
    }
}
