//! Prints the seconds that it takes to parse a file's lines one by one: `time_parses MODEL FILE`.

use std::hint::black_box;
use std::time::Instant;

use mingbai::wire::Reply;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, model, file] = &Vec::from_iter(std::env::args())[..] else {
        return Err("name a model and a file".into());
    };
    let (model, texts) = (mingbai::Engine::default().open(model)?, std::fs::read_to_string(file)?);
    let started = Instant::now();
    for text in texts.lines() {
        black_box(Reply::from(&model.parse(text)?).to_json());
    }
    println!("{}", started.elapsed().as_secs_f64());
    Ok(())
}
