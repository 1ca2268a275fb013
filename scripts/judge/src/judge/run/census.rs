//! Which processes descend from this one, what they take, and whether they are at work.

use std::collections::HashSet;
use std::os::unix::process::parent_id;
use std::process::{self, Command};
use std::time::Duration;
use std::{fs, mem};

use libc::pid_t;

/// What our descendants take during one run.
#[derive(Default)]
pub struct Gauge {
    pub peak_bytes: u64,
    pub cpu_time: Duration,
    /// The time in which none of them wanted a core. A busy machine does not add to it.
    pub idle_time: Duration,
    /// Neither this process counts, nor what it has started.
    pub except: Option<pid_t>,
    /// These can never become ours. To read them for each sample could take time from the program.
    outsiders: HashSet<pid_t>,
}

struct Process {
    id: pid_t,
    parent: pid_t,
    /// The letter that `ps` shows.
    state: char,
    /// With that of the children that it has waited for.
    cpu_time: Duration,
    resident_bytes: u64,
}

impl Gauge {
    /// Pages that processes share count once, which takes long to find out, and so is done only if
    /// the result might be a new peak.
    pub fn sample(&mut self, interval: Duration) {
        let mut all = all_but(&mut self.outsiders);
        all.retain(|process| Some(process.id) != self.except);
        let processes = descendants(process::id() as pid_t, all);
        let mut bytes = processes.iter().map(|it| it.resident_bytes).sum();
        if processes.len() > 1 && bytes > self.peak_bytes && cfg!(target_os = "linux") {
            // Twice, because a process that ends during a count leaves its share to be counted again.
            let count = || processes.iter().filter_map(share_of).sum::<u64>();
            bytes = count().min(count());
        }
        self.peak_bytes = self.peak_bytes.max(bytes);
        self.cpu_time = (self.cpu_time).max(processes.iter().map(|it| it.cpu_time).sum());
        if !processes.iter().any(Process::is_busy) {
            self.idle_time += interval;
        }
    }

    /// Whether `root` is still there, and like all of its descendants has nothing to do.
    pub fn is_asleep(&mut self, root: pid_t) -> bool {
        let all = all_but(&mut self.outsiders);
        all.iter()
            .any(|it| it.id == root && it.state != 'Z' && !it.is_busy())
            && !descendants(root, all).iter().any(Process::is_busy)
    }
}

impl Process {
    /// On Linux, its state is only that of its first thread.
    fn is_busy(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id))
            .into_iter()
            .flatten();
        let ids = threads.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        let states = ids.filter_map(|id| Some(from_stat(id)?.state));
        [self.state]
            .into_iter()
            .chain(states)
            .any(|it| "RDU".contains(it))
    }
}

pub fn ids_of_descendants() -> Vec<pid_t> {
    let all = descendants(process::id() as pid_t, all_but(&mut HashSet::new()));
    all.iter().map(|process| process.id).collect()
}

/// As after Ctrl-Z.
pub fn parent_is_stopped() -> bool {
    let id = parent_id() as pid_t;
    let parent = match cfg!(target_os = "linux") {
        true => from_stat(id),
        false => from_ps().into_iter().flatten().find(|it| it.id == id),
    };
    parent.is_some_and(|it| it.state == 'T')
}

fn all_but(outsiders: &mut HashSet<pid_t>) -> Vec<Process> {
    let all = match cfg!(target_os = "linux") {
        true => from_proc(outsiders),
        false => from_ps(),
    };
    all.unwrap_or_default()
}

fn descendants(root: pid_t, mut others: Vec<Process>) -> Vec<Process> {
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(parent) = parents.pop() {
        let children: Vec<Process>;
        (children, others) = others.into_iter().partition(|it| it.parent == parent);
        parents.extend(children.iter().map(|child| child.id));
        found.extend(children);
    }
    found
}

fn share_of(process: &Process) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
    let (_, rest) = text.split_once("\nPss:")?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// Skips the `outsiders`, and brings them up to date, since a free id can go to a process of ours.
fn from_proc(outsiders: &mut HashSet<pid_t>) -> Option<Vec<Process>> {
    let (known, mut processes) = (mem::take(outsiders), Vec::new());
    let entries = fs::read_dir("/proc").ok()?.flatten();
    for id in entries.filter_map(|it| it.file_name().to_str()?.parse().ok()) {
        if known.contains(&id) {
            outsiders.insert(id);
        } else if let Some(process) = from_stat(id) {
            let has_outside_parent = process.parent == 0 || outsiders.contains(&process.parent);
            if has_outside_parent && id != process::id() as pid_t {
                outsiders.insert(id);
            }
            processes.push(process);
        }
    }
    Some(processes)
}

fn from_stat(id: pid_t) -> Option<Process> {
    // SAFETY: `sysconf` touches no memory.
    let constant = |name| unsafe { libc::sysconf(name) } as u64;
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The fields after the name, which can hold any byte: see proc_pid_stat(5).
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit(')').next()?.split_whitespace().collect();
    let number = |at: usize| fields.get(at)?.parse::<u64>().ok();
    let ticks: u64 = (11..15).filter_map(number).sum();
    Some(Process {
        id,
        parent: number(1)? as pid_t,
        state: fields[0].parse().ok()?,
        cpu_time: Duration::from_millis(ticks * 1000 / constant(libc::_SC_CLK_TCK)),
        resident_bytes: number(21)? * constant(libc::_SC_PAGESIZE),
    })
}

fn from_ps() -> Option<Vec<Process>> {
    let mut ps = Command::new("ps");
    let ps = ps
        .args(["-AS", "-opid=", "-oppid=", "-ostate=", "-otime=", "-orss="])
        .stdout(process::Stdio::piped())
        .spawn()
        .ok()?;
    let own_id = ps.id() as pid_t;
    let table = String::from_utf8(ps.wait_with_output().ok()?.stdout).ok()?;
    let process = |line: &str| {
        let mut fields = line.split_whitespace();
        Some(Process {
            id: fields.next()?.parse().ok().filter(|&id| id != own_id)?,
            parent: fields.next()?.parse().ok()?,
            state: fields.next()?.chars().next()?,
            cpu_time: Duration::from_secs_f64(
                (fields.next()?.split(':'))
                    .try_fold(0.0, |sum, it| Some(sum * 60.0 + it.parse::<f64>().ok()?))?,
            ),
            resident_bytes: fields.next()?.parse::<u64>().ok()? * 1024,
        })
    };
    Some(table.lines().filter_map(process).collect())
}
