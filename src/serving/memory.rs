//! Keeping a server near the size of its models.

use std::ffi::c_long;

/// `mi_option_purge_delay` in mimalloc.h, which the crate does not name.
const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
/// Long enough for the next batch to reuse a buffer's pages; mimalloc's own default is a second.
const SERVING_DELAY_MS: c_long = 20;

/// Runs `load`, which uses and frees several times the size of what it makes. Freed pages go back
/// at once meanwhile, or what lasts would settle on them and keep them resident.
pub fn frugally<T>(load: impl FnOnce() -> T) -> T {
    hold_freed_pages(0);
    let loaded = load();
    release_freed();
    hold_freed_pages(SERVING_DELAY_MS);
    loaded
}

#[expect(unsafe_code)]
fn hold_freed_pages(milliseconds: c_long) {
    // SAFETY: the call stores one number, and any value that a thread reads there is a valid delay.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, milliseconds) }
}

/// Both allocators would keep what is free: ours for Rust, and the C library's for ONNX Runtime.
#[expect(unsafe_code)]
pub fn release_freed() {
    // SAFETY: both calls take no pointer, touch only free memory, and may come from any thread.
    unsafe {
        libmimalloc_sys::mi_collect(true);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        libc::malloc_trim(0);
    }
}

/// Where huge pages are on for every process, each small buffer can pin 2 MB.
pub fn refuse_huge_pages() {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    // SAFETY: this call takes numbers alone, and only changes how later pages are backed.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_u64, 0_u64, 0_u64, 0_u64);
    }
}
