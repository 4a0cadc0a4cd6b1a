/// Training and serving both make many short-lived buffers, which glibc's allocator handles slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mingbai::cli::main(mingbai::Engine::default())
}
