//! Finds the processes that descend from this one, and tells whether they are busy.
//!
//! Linux has them in `/proc`. Elsewhere, `ps` is asked.

use std::collections::HashSet;
use std::os::unix::process::parent_id;
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{fs, mem};

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, RawPid};

/// Reads the system's list of processes, again and again.
#[derive(Default)]
pub struct ProcessTable {
    /// The processes that can never become our descendants. They are not read again, since that
    /// could take time from the program.
    outsiders: HashSet<RawPid>,
}

/// A process as it was at one moment.
pub struct Process {
    pub id: RawPid,
    parent: RawPid,
    /// The letter that `ps` shows. On Linux it is only that of the first thread.
    state: char,
    /// Its own time, and that of the children that it has waited for.
    pub cpu_time: Duration,
    pub resident_bytes: u64,
}

impl ProcessTable {
    /// Returns our children, their children, and so on.
    pub fn descendants(&mut self) -> Vec<Process> {
        let all = if cfg!(target_os = "linux") {
            self.read_proc()
        } else {
            read_ps()
        };
        let own_id = process::id() as RawPid;
        let mut family = take_family(own_id, &mut all.unwrap_or_default());
        family.retain(|process| process.id != own_id);
        family
    }

    /// Tells whether our child `root` is still alive, and neither it nor a descendant is busy.
    pub fn is_asleep(&mut self, root: Pid) -> bool {
        let root = root.as_raw_pid();
        let family = take_family(root, &mut self.descendants());
        let is_alive = family.iter().any(|it| it.id == root && it.state != 'Z');
        is_alive && !family.iter().any(Process::is_busy)
    }

    /// Reads all processes but the known outsiders. It forgets the outsiders that have ended, since
    /// a free id can go to a process of ours.
    fn read_proc(&mut self) -> Option<Vec<Process>> {
        let known_outsiders = mem::take(&mut self.outsiders);
        let mut processes = Vec::new();
        for id in ids_in("/proc")? {
            if known_outsiders.contains(&id) {
                self.outsiders.insert(id);
            } else if let Some(process) = read_stat(id) {
                let has_outside_parent =
                    process.parent == 0 || self.outsiders.contains(&process.parent);
                if has_outside_parent && id != process::id() as RawPid {
                    self.outsiders.insert(id);
                }
                processes.push(process);
            }
        }
        Some(processes)
    }
}

impl Process {
    /// Tells whether one of its threads is running, is ready to run, or waits for the disk.
    pub fn is_busy(&self) -> bool {
        let has_busy_state = |process: &Self| matches!(process.state, 'R' | 'D' | 'U');
        if has_busy_state(self) {
            return true;
        }
        let ids = ids_in(&format!("/proc/{}/task", self.id)).unwrap_or_default();
        let mut threads = ids.into_iter().filter_map(read_stat);
        threads.any(|thread| has_busy_state(&thread))
    }
}

/// Takes the process `root` and all of its descendants out of `processes`.
pub fn take_family(root: RawPid, processes: &mut Vec<Process>) -> Vec<Process> {
    let mut family: Vec<Process> = processes.extract_if(.., |it| it.id == root).collect();
    let mut parents = vec![root];
    while let Some(parent) = parents.pop() {
        for child in processes.extract_if(.., |it| it.parent == parent) {
            parents.push(child.id);
            family.push(child);
        }
    }
    family
}

/// Tells whether our parent is stopped, as it is after Ctrl-Z.
pub fn parent_is_stopped() -> bool {
    let id = parent_id() as RawPid;
    let parent = if cfg!(target_os = "linux") {
        read_stat(id)
    } else {
        read_ps().into_iter().flatten().find(|it| it.id == id)
    };
    parent.is_some_and(|it| it.state == 'T')
}

/// Lists the numbers among the names in `folder`.
fn ids_in(folder: &str) -> Option<Vec<RawPid>> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    Some(ids.collect())
}

/// Reads a process or a thread from `/proc`, unless it has ended.
fn read_stat(id: RawPid) -> Option<Process> {
    // The numbers of the fields in proc_pid_stat(5).
    const STATE: usize = 3;
    const PARENT: usize = 4;
    const TIMES: [usize; 4] = [14, 15, 16, 17];
    const RESIDENT_PAGES: usize = 24;

    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The state follows the name, which stands in brackets and can hold any byte.
    let (_, after_name) = stat.rsplit_once(')')?;
    let fields: Vec<&str> = after_name.split_whitespace().collect();
    let field = |number: usize| fields.get(number - STATE);
    let count = |number: usize| field(number)?.parse::<u64>().ok();
    let ticks: u64 = TIMES.into_iter().filter_map(count).sum();
    Some(Process {
        id,
        parent: field(PARENT)?.parse().ok()?,
        state: field(STATE)?.parse().ok()?,
        cpu_time: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        resident_bytes: count(RESIDENT_PAGES)? * page_size() as u64,
    })
}

/// Asks `ps` for all processes but itself.
fn read_ps() -> Option<Vec<Process>> {
    let ps = Command::new("ps")
        .args(["-AS", "-opid=", "-oppid=", "-ostate=", "-otime=", "-orss="])
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let id_of_ps = ps.id() as RawPid;
    let table = String::from_utf8(ps.wait_with_output().ok()?.stdout).ok()?;
    let processes = table.lines().filter_map(parse_line_of_ps);
    Some(processes.filter(|it| it.id != id_of_ps).collect())
}

fn parse_line_of_ps(line: &str) -> Option<Process> {
    let mut fields = line.split_whitespace();
    Some(Process {
        id: fields.next()?.parse().ok()?,
        parent: fields.next()?.parse().ok()?,
        state: fields.next()?.chars().next()?,
        cpu_time: parse_time(fields.next()?)?,
        resident_bytes: fields.next()?.parse::<u64>().ok()? * 1024,
    })
}

/// Parses a time such as `1:02.50` or `00:01:02`.
fn parse_time(text: &str) -> Option<Duration> {
    let mut seconds = 0.0;
    for part in text.split(':') {
        seconds = seconds * 60.0 + part.parse::<f64>().ok()?;
    }
    Some(Duration::from_secs_f64(seconds))
}
