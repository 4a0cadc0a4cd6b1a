/// Gives back to the system what loading a model has used and freed: several times its size.
/// Both allocators would otherwise keep it, ours for Rust and the C library's for ONNX Runtime.
#[expect(unsafe_code)]
pub fn release_freed() {
    // SAFETY: both calls take no pointer, touch only free memory, and may come from any thread.
    unsafe {
        libmimalloc_sys::mi_collect(true);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        libc::malloc_trim(0);
    }
}

/// Keeps a busy server near the size of its models. Left alone, mimalloc holds each freed page for
/// a second, and where huge pages are on for every process, each small buffer can pin 2 MB.
#[expect(unsafe_code)]
pub fn stay_lean() {
    /// `mi_option_purge_delay` in mimalloc.h, which the crate does not name. In milliseconds.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    // SAFETY: both calls take numbers alone, and only change how later pages are backed.
    unsafe {
        libmimalloc_sys::mi_option_set(PURGE_DELAY, 10);
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_u64, 0_u64, 0_u64, 0_u64);
    }
}
