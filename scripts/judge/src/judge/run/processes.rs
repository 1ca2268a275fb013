//! Starting, scheduling, reaping and killing processes.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::time::Duration;
use std::{io, iter, mem, ptr, thread};

use libc::pid_t;

use super::census::{ids_of_descendants, parent_is_stopped};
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

    pub fn root(self) -> pid_t {
        self.root
    }

    pub fn wait_for_root(self) -> io::Result<Usage> {
        reap(self.root)
    }

    pub fn kill_group(self) {
        signal(-self.root, libc::SIGKILL);
    }

    /// Reaps the killed processes that the root had not waited for, such as those of a shell.
    pub fn cpu_time_of_the_rest(self) -> Duration {
        let usages = iter::from_fn(|| reap(-self.root).ok());
        usages.map(|usage| usage.cpu_time).sum()
    }
}

fn reap(target: pid_t) -> io::Result<Usage> {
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
        has_waited_too_long: false,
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
                signal_all(libc::SIGKILL);
                thread::sleep(Duration::from_millis(1));
            }
            _reaped => {}
        }
    }
}

/// Ctrl-Z reaches only the judge. This stops the programs for as long, and tells whether it did.
pub fn pause_with_the_judge() -> bool {
    if !parent_is_stopped() {
        return false;
    }
    signal_all(libc::SIGSTOP);
    while parent_is_stopped() {
        thread::sleep(Duration::from_millis(50));
    }
    signal_all(libc::SIGCONT);
    true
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

/// Ends the program when it makes a file larger than `bytes`.
pub fn limit_files(command: &mut Command, bytes: u64) {
    // SAFETY: this is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit(bytes, bytes));
            Ok(())
        });
    }
}

/// On Linux, the program ends if this process is killed. Takes the command, as [`Tree::spawn`] does.
pub fn spawn_dependent(mut command: Command) -> io::Result<Child> {
    #[cfg(target_os = "linux")]
    // SAFETY: this is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
    command.spawn()
}

/// Ends this process with the same code, or by the same signal.
pub fn end_as(status: ExitStatus) -> ! {
    if let Some(number) = status.signal() {
        // SAFETY: these are plain system calls, and no handler is installed.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &limit(0, 0));
            libc::signal(number, libc::SIG_DFL);
            libc::raise(number);
        }
    }
    process::exit(status.code().unwrap_or(1))
}

/// When this thread is woken, it lets the waker go on. A side of a dialogue that has spoken is about
/// to sleep anyway, and to interrupt it costs two more context switches.
pub fn never_preempt() {
    #[cfg(target_os = "linux")]
    // SAFETY: `sched_param` is all integers, and the pointer is to a live value.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &mem::zeroed());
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

/// To the groups too, so that no process escapes by being started just then.
fn signal_all(number: libc::c_int) {
    let targets = ids_of_descendants().into_iter().flat_map(|id| [-id, id]);
    targets.for_each(|it| signal(it, number));
}

fn signal(target: pid_t, number: libc::c_int) {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, number) };
}
