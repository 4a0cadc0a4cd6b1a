//! Progress bars on standard error. They draw only when it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(label: &str, steps: usize) -> ProgressBar {
    styled(label, steps as u64, "{msg:24} {wide_bar:.cyan/blue} {percent:>3}% {eta:>4}")
}

#[cfg(feature = "download")]
pub fn download(label: &str, bytes: u64) -> ProgressBar {
    styled(label, bytes, "{msg:24} {wide_bar:.cyan/blue} {bytes}/{total_bytes} {eta:>4}")
}

/// A running count, for work of unknown length.
#[cfg(feature = "cli")]
pub fn counter(label: &str) -> ProgressBar {
    styled(label, 0, "{spinner} {human_pos} {msg} ({per_sec})")
}

fn styled(label: &str, length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// Shows that work goes on which tells nothing of its progress.
pub fn spinner(label: &str) -> ProgressBar {
    let spinner = styled(label, 0, "{msg:24} {spinner} {elapsed}");
    spinner.enable_steady_tick(std::time::Duration::from_millis(120));
    spinner
}
