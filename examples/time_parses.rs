//! Prints the seconds that each of the library's calls takes for a file's lines: `time_parses MODEL FILE`.

use std::hint::black_box;
use std::time::Instant;

use mingbai::wire::Reply;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn timed<T>(work: impl FnOnce() -> mingbai::Result<T>) -> mingbai::Result<(T, f64)> {
    let started = Instant::now();
    work().map(|result| (result, started.elapsed().as_secs_f64()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, model, file] = &Vec::from_iter(std::env::args())[..] else {
        return Err("name a model and a file".into());
    };
    let ((model, open), texts) =
        (timed(|| mingbai::Engine::default().open(model))?, std::fs::read_to_string(file)?);
    let answer = |text| model.parse(text).map(|doc| drop(black_box(Reply::from(&doc).to_json())));
    let docs = || Vec::from_iter(texts.lines().map(|text| model.doc(text)));
    let (_, parse) = timed(|| texts.lines().try_for_each(answer))?;
    let (_, process) = timed(|| model.process(&mut docs()))?;
    let (_, parse_all) = timed(|| model.parse_all(&mut docs()).into_iter().collect::<mingbai::Result<()>>())?;
    println!(
        "{}",
        serde_json::json!({ "open": open, "parse": parse, "process": process, "parse_all": parse_all })
    );
    Ok(())
}
