//! Keeps the cases that run at once within the machine's memory.

use std::fs;
use std::path::Path;
use std::sync::{Condvar, Mutex};

use crate::judge::run::size_in;
use crate::plan::Limits;

/// Lets a case start only if there is memory for it beside those that are running.
///
/// A case is expected to need the program's memory limit, or the most that any run has taken so far
/// if that is more. Until a case has ended, nothing is known about the helpers, so it is expected
/// to need all that a helper may take.
pub struct MemoryBudget {
    available_bytes: u64,
    programs_limit: u64,
    state: Mutex<State>,
    has_changed: Condvar,
}

#[derive(Default)]
struct State {
    running_cases: u64,
    largest_peak: Option<u64>,
}

impl MemoryBudget {
    pub fn new(available_bytes: u64, programs_limit: u64) -> Self {
        Self {
            available_bytes,
            programs_limit,
            state: Mutex::default(),
            has_changed: Condvar::new(),
        }
    }

    /// Waits until another case may start, and counts it as running.
    pub fn wait_for_room(&self) {
        let state = self.state.lock().expect("no holder panics");
        let is_full = |state: &mut State| !self.has_room(state);
        let state = self.has_changed.wait_while(state, is_full);
        state.expect("no holder panics").running_cases += 1;
    }

    /// Notes that a case has ended, with the peak of its runs if that tells about other cases.
    pub fn give_back(&self, peak_bytes: Option<u64>) {
        let mut state = self.state.lock().expect("no holder panics");
        state.running_cases -= 1;
        state.largest_peak = state.largest_peak.max(peak_bytes);
        self.has_changed.notify_all();
    }

    /// Tells whether another case may start. One always may, however little memory there is.
    fn has_room(&self, state: &State) -> bool {
        let peak = state.largest_peak.unwrap_or(Limits::HELPER.bytes());
        let bytes_per_case = peak.max(self.programs_limit).max(1);
        state.running_cases < (self.available_bytes / bytes_per_case).max(1)
    }
}

/// Returns the bytes that programs can take without making the machine swap, or being killed for
/// it.
pub fn available_memory() -> u64 {
    let meminfo = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let by_linux = meminfo
        .lines()
        .find_map(|line| size_in(line, "MemAvailable:"));
    let of_machine = by_linux.unwrap_or_else(|| physical_memory() / 2);
    of_machine.min(limit_of_container().unwrap_or(u64::MAX))
}

fn physical_memory() -> u64 {
    // SAFETY: `sysconf` touches no memory.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).unwrap_or(0) * rustix::param::page_size() as u64
}

/// Returns the lowest memory limit of our control group and of those around it, if any has one.
fn limit_of_container() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own_group = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let limit_of = |group: &Path| {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        fs::read_to_string(file).ok()?.trim().parse().ok()
    };
    Path::new(own_group).ancestors().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MB: u64 = 1 << 20;

    /// Starts cases while there is room, and then ends them all with this peak. Returns their number.
    fn cases_at_once(budget: &MemoryBudget, peak_bytes: u64) -> usize {
        let mut count = 0;
        while budget.has_room(&budget.state.lock().unwrap()) {
            budget.wait_for_room();
            count += 1;
        }
        (0..count).for_each(|_| budget.give_back(Some(peak_bytes)));
        count
    }

    #[test]
    fn as_many_cases_run_as_fit_with_the_limit_or_the_largest_peak() {
        let budget = MemoryBudget::new(4500 * MB, 256 * MB);
        assert_eq!(
            cases_at_once(&budget, 2 * MB),
            2,
            "a helper may take 2048 MB"
        );
        assert_eq!(cases_at_once(&budget, 1000 * MB), 17);
        assert_eq!(cases_at_once(&budget, 2 * MB), 4);
        assert_eq!(cases_at_once(&budget, 2 * MB), 4);
        assert_eq!(cases_at_once(&MemoryBudget::new(MB, 256 * MB), 0), 1);
    }
}
