//! The operating system's side of supervising. All of the tool's `unsafe` is here.

use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{fs, io, iter, mem, ptr, thread};

use libc::pid_t;

use super::messages::Usage;

/// A program and everything that it starts.
#[derive(Clone, Copy)]
pub struct Tree {
    root: pid_t,
}

impl Tree {
    /// Takes the command, so that its copies of any pipes are closed.
    pub fn spawn(mut command: Command, stack_bytes: u64) -> io::Result<Self> {
        // Orphans become our children, so a process that leaves the group can still be found.
        #[cfg(target_os = "linux")]
        // SAFETY: this option takes a plain number.
        unsafe {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        }
        set_stack(&mut command, stack_bytes);
        // A hook also makes Rust use `fork`. After `vfork`, the child's peak would include the
        // pages of this executable.
        // SAFETY: these are plain system calls, which is safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::setrlimit(libc::RLIMIT_CORE, &limit(0, 0));
                Ok(())
            });
        }
        Ok(Self {
            root: command.spawn()?.id() as pid_t,
        })
    }

    pub fn wait_for_root(self, start: Instant) -> io::Result<Usage> {
        reap(self.root, start)
    }

    pub fn kill_group(self) {
        kill(-self.root);
    }

    /// Reaps the killed processes that the root had not waited for, such as those of a shell.
    pub fn cpu_time_of_the_rest(self) -> Duration {
        let usages = iter::from_fn(|| reap(-self.root, Instant::now()).ok());
        usages.map(|usage| usage.cpu_time).sum()
    }
}

fn reap(target: pid_t, start: Instant) -> io::Result<Usage> {
    let mut raw_status = 0;
    // SAFETY: `rusage` is all integers, and both pointers are to live values.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(target, &mut raw_status, 0, &mut usage), usage)
    };
    if waited == -1 {
        return Err(io::Error::last_os_error());
    }
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok(Usage {
        raw_status,
        was_stopped: false,
        wall_time: start.elapsed(),
        cpu_time: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    })
}

/// Kills and reaps until no child is left. Call it after every [`Tree::wait_for_root`].
pub fn kill_strays() {
    loop {
        // SAFETY: a null status pointer is allowed.
        match unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } {
            -1 => return,
            0 => {
                descendants(None)
                    .iter()
                    .for_each(|process| kill(process.id));
                thread::sleep(Duration::from_millis(1));
            }
            _reaped => {}
        }
    }
}

/// Lets the program have `bytes` of stack, or as much as it can.
pub fn set_stack(command: &mut Command, bytes: u64) {
    let most = hard_stack_limit();
    // SAFETY: this is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_STACK, &limit(bytes.min(most), most));
            Ok(())
        });
    }
}

fn limit(rlim_cur: u64, rlim_max: u64) -> libc::rlimit {
    libc::rlimit { rlim_cur, rlim_max }
}

/// The most stack, in bytes, that the caller's shell lets a program have.
pub fn hard_stack_limit() -> u64 {
    let mut limit = limit(0, 0);
    // SAFETY: the pointer is to a live value.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    limit.rlim_max
}

/// The memory of our descendants, but for those of `except`. Pages that they share count once,
/// which takes long to find out, and so is done only if the result might be above `peak`.
pub fn resident_bytes(except: Option<Tree>, peak: u64) -> u64 {
    let processes = descendants(except);
    let sum = processes.iter().map(|process| process.resident_bytes).sum();
    if processes.len() < 2 || sum <= peak || !cfg!(target_os = "linux") {
        return sum;
    }
    let share = |process: &Process| {
        let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
        let (_, rest) = text.split_once("\nPss:")?;
        Some(rest.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    };
    // Twice, because a process that ends during a count leaves its share to be counted again.
    let count = || processes.iter().filter_map(share).sum::<u64>();
    count().min(count())
}

fn kill(target: pid_t) {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

struct Process {
    id: pid_t,
    parent: pid_t,
    resident_bytes: u64,
}

fn descendants(except: Option<Tree>) -> Vec<Process> {
    let mut others = if cfg!(target_os = "linux") {
        from_proc()
    } else {
        from_ps()
    }
    .unwrap_or_default();
    others.retain(|process| except.is_none_or(|tree| tree.root != process.id));
    let mut found = Vec::new();
    let mut parents = vec![process::id() as pid_t];
    while let Some(parent) = parents.pop() {
        let children: Vec<Process>;
        (children, others) = others
            .into_iter()
            .partition(|process| process.parent == parent);
        parents.extend(children.iter().map(|child| child.id));
        found.extend(children);
    }
    found
}

fn from_proc() -> Option<Vec<Process>> {
    // SAFETY: `sysconf` touches no memory.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let process = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The fields after the name, which can hold any byte: see proc_pid_stat(5).
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<&str> = stat.rsplit(')').next()?.split_whitespace().collect();
        let pages: u64 = fields.get(21)?.parse().ok()?;
        Some(Process {
            id,
            parent: fields[1].parse().ok()?,
            resident_bytes: pages * page_size,
        })
    };
    Some(
        fs::read_dir("/proc")
            .ok()?
            .flatten()
            .filter_map(process)
            .collect(),
    )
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
