/// Training and serving both make many short-lived buffers, which glibc's allocator handles slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Later releases of ONNX Runtime, which `ORT_DYLIB_PATH` may name, report usage unless told not to.
    #[expect(unsafe_code)]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("ORT_DISABLE_TELEMETRY", "1");
    }
    mingbai::cli::main()
}
