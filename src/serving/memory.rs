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

/// Where huge pages are on for every process, each small buffer can pin 2 MB.
pub fn refuse_huge_pages() {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    // SAFETY: this call takes numbers alone, and only changes how later pages are backed.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_u64, 0_u64, 0_u64, 0_u64);
    }
}
