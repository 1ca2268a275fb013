//! Which processes descend from this one, and how much memory they take.

use std::collections::HashSet;
use std::process::{self, Command};
use std::{fs, mem};

use libc::pid_t;

/// The memory of our descendants during one run.
#[derive(Default)]
pub struct MemoryGauge {
    pub peak: u64,
    /// Neither this process counts, nor what it has started.
    except: Option<pid_t>,
    /// These can never become ours. To read them for each sample could take time from the program.
    outsiders: HashSet<pid_t>,
}

struct Process {
    id: pid_t,
    parent: pid_t,
    resident_bytes: u64,
}

impl MemoryGauge {
    pub fn new(except: Option<pid_t>) -> Self {
        Self {
            except,
            ..Self::default()
        }
    }

    /// Pages that processes share count once, which takes long to find out, and so is done only if
    /// the result might be a new peak.
    pub fn sample(&mut self) {
        let processes = descendants(self.except, &mut self.outsiders);
        let mut bytes = processes.iter().map(|it| it.resident_bytes).sum();
        if processes.len() > 1 && bytes > self.peak && cfg!(target_os = "linux") {
            // Twice, because a process that ends during a count leaves its share to be counted again.
            let count = || processes.iter().filter_map(share_of).sum::<u64>();
            bytes = count().min(count());
        }
        self.peak = self.peak.max(bytes);
    }
}

pub fn ids_of_descendants() -> Vec<pid_t> {
    let all = descendants(None, &mut HashSet::new());
    all.iter().map(|process| process.id).collect()
}

fn descendants(except: Option<pid_t>, outsiders: &mut HashSet<pid_t>) -> Vec<Process> {
    let all = match cfg!(target_os = "linux") {
        true => from_proc(outsiders),
        false => from_ps(),
    };
    let mut others = all.unwrap_or_default();
    others.retain(|process| Some(process.id) != except);
    let mut found = Vec::new();
    let mut parents = vec![process::id() as pid_t];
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
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The fields after the name, which can hold any byte: see proc_pid_stat(5).
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit(')').next()?.split_whitespace().collect();
    let pages: u64 = fields.get(21)?.parse().ok()?;
    Some(Process {
        id,
        parent: fields[1].parse().ok()?,
        resident_bytes: pages * page_size,
    })
}

fn from_ps() -> Option<Vec<Process>> {
    let mut ps = Command::new("ps");
    let ps = ps
        .args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="])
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
            resident_bytes: fields.next()?.parse::<u64>().ok()? * 1024,
        })
    };
    Some(table.lines().filter_map(process).collect())
}
