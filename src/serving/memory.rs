//! Keeping a server near the size of its models.

use std::ffi::c_long;

use mimalloc::sys::mi_option_purge_delay;

/// Long enough for the next batch to reuse a buffer's pages; mimalloc's own default is a second.
const SERVING_DELAY_MS: c_long = 20;

/// Runs `load`, which uses and frees several times the size of what it makes. Freed pages go back
/// at once meanwhile, or what lasts would settle on them and keep them resident.
pub fn frugally<T>(load: impl FnOnce() -> T) -> T {
    mimalloc::option_set(mi_option_purge_delay, 0);
    let loaded = load();
    release_freed();
    mimalloc::option_set(mi_option_purge_delay, SERVING_DELAY_MS);
    loaded
}

/// Both allocators would keep what is free: ours for Rust, and the C library's for ONNX Runtime.
pub fn release_freed() {
    mimalloc::collect(true);
    crate::cores::tell_all(|| mimalloc::collect(true));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: the call takes no pointer, touches only free memory, and may come from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
