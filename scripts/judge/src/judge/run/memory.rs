//! Finds out how much memory processes really use, and for what. Only Linux tells.

use std::fs;

use super::process_table::Process;

/// The inaccessible pages below a thread's stack are no larger than this.
const MAX_GUARD_BYTES: u64 = 64 << 10;

/// Returns the resident memory of `processes`, in which pages that they share count once.
pub fn bytes_in_use(processes: &[Process]) -> u64 {
    if processes.len() <= 1 || !cfg!(target_os = "linux") {
        return processes.iter().map(|it| it.resident_bytes).sum();
    }
    // A process that ends during a count leaves its share to be counted again, so we count twice.
    let count = || processes.iter().filter_map(share_of).sum::<u64>();
    count().min(count())
}

/// Returns the memory of `process`, with each shared page divided among its users.
fn share_of(process: &Process) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
    text.lines().find_map(|line| size_in(line, "Pss:"))
}

/// Returns the resident memory in the stacks of all threads of `processes`.
pub fn bytes_in_stacks(processes: &[Process]) -> u64 {
    let bytes_of = |process: &Process| {
        let text = fs::read(format!("/proc/{}/smaps", process.id)).unwrap_or_default();
        stack_bytes_in(&String::from_utf8_lossy(&text))
    };
    processes.iter().map(bytes_of).sum()
}

/// Adds up the stacks in a text as proc_pid_smaps(5) describes it. Only the main thread's stack has
/// a name. The others are known by the guard pages directly below them.
fn stack_bytes_in(smaps: &str) -> u64 {
    let mut total = 0;
    let mut end_of_guard = None;
    let mut is_stack = false;
    for line in smaps.lines() {
        if let Some((start, end)) = addresses_in(line) {
            is_stack = line.ends_with("[stack]") || end_of_guard == Some(start);
            if line.contains(" ---p ") && end - start <= MAX_GUARD_BYTES {
                end_of_guard = Some(end);
            }
        } else if is_stack {
            total += size_in(line, "Rss:").unwrap_or(0);
        }
    }
    total
}

/// Returns the start and the end of a mapping, if `line` is the first line of one.
fn addresses_in(line: &str) -> Option<(u64, u64)> {
    let (range, _) = line.split_once(' ')?;
    let (start, end) = range.split_once('-')?;
    let address = |digits| u64::from_str_radix(digits, 16).ok();
    Some((address(start)?, address(end)?))
}

/// Returns the bytes that a line such as `Rss: 4 kB` gives, if it starts with `label`.
pub fn size_in(line: &str, label: &str) -> Option<u64> {
    let number = line.strip_prefix(label)?.split_whitespace().next()?;
    let kilobytes: u64 = number.parse().ok()?;
    Some(kilobytes << 10)
}
