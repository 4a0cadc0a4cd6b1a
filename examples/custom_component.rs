//! Trains a model that has a component of our own, saves it, loads it and parses with it.
//!
//!     cargo run --release --example custom_component

use mingbai::config::Config;
use mingbai::data::Reader;
use mingbai::doc::Entity;
use mingbai::pipeline::Kind;
use mingbai::pipeline::prelude::*;
use mingbai::source::Source;
use mingbai::wire::Reply;
use mingbai::{Engine, text::Span};

/// Takes whatever stands in 《》 for a title. Its fields are its options.
#[derive(Serialize, Deserialize)]
#[serde(default)]
struct TitleExtractor {
    entity: String,
}

impl Default for TitleExtractor {
    fn default() -> Self {
        Self { entity: "title".to_owned() }
    }
}

impl Component for TitleExtractor {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Entities], ..Flow::default() }
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let kind = self.entity.clone();
        Ok(Box::new(move |doc: &mut Doc| {
            let find = |mark| doc.text.chars().iter().position(|&c| c == mark);
            if let Some((open, close)) = find('《').zip(find('》')).filter(|(open, close)| open < close) {
                doc.entities.push(Entity::new(kind.as_str().into(), Span::new(open + 1, close), &doc.text));
            }
        }))
    }
}

const CONFIG: &str = "
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: TitleExtractor
    entity: book
";

const DATA: &str = "
## intent:borrow
- 我想借一本书
- 可以借这本吗
## intent:return
- 我来还书
- 这本书看完了，还给你们
";

fn main() -> Result<()> {
    let mut engine = Engine::default();
    engine.register(Kind::of::<TitleExtractor>("TitleExtractor"));

    let config = Config::parse(&Source::inline("config.yml", CONFIG))?;
    let mut reader = Reader::default();
    reader.read(&Source::inline("nlu.md", DATA))?;
    let path = std::env::temp_dir().join("library.tar.gz");
    engine.train(&config, reader.data, &|note| eprintln!("{note}"))?.save(&path)?;

    let doc = engine.open(&path)?.parse("我想借《红楼梦》")?;
    println!("{}", Reply::from(&doc).to_json());
    Ok(())
}
