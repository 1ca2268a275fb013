//! The system calls that limit, schedule, reap and kill processes.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::time::Duration;
use std::{io, mem, thread};

use rustix::process::{
    getrlimit, kill_process, kill_process_group, setrlimit, setsid, wait, Pid, RawPid, Resource,
    Rlimit, Signal, WaitOptions,
};

use super::messages::Usage;
use super::process_table::{parent_is_stopped, ProcessTable};
use crate::plan::Limits;

/// Prepares this process to start programs, which inherit its session and its limits.
pub fn become_supervisor() {
    // In a new session, Ctrl-C does not reach the supervisor, and the programs have no controlling
    // terminal.
    let _ = setsid();
    // Orphans become our children, so a process that leaves its group can still be found.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    forbid_core_files();
    let _ = setrlimit(Resource::Stack, stack_limit(Limits::HELPER.bytes()));
}

/// Lets the program have `bytes` of stack, or as much as it can.
///
/// This also makes Rust start it with `fork`, which is slower than `vfork`. A judged program needs
/// that, because after `vfork` its peak memory would include the pages of this executable.
pub fn set_stack(command: &mut Command, bytes: u64) {
    set_limit(command, Resource::Stack, stack_limit(bytes));
}

/// Makes the program end when it writes a file larger than `bytes`.
pub fn limit_files(command: &mut Command, bytes: u64) {
    set_limit(command, Resource::Fsize, fixed_limit(bytes));
}

/// Returns the most stack, in bytes, that the caller's shell lets a program have.
pub fn hard_stack_limit() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

fn stack_limit(bytes: u64) -> Rlimit {
    Rlimit {
        current: Some(bytes.min(hard_stack_limit())),
        ..getrlimit(Resource::Stack)
    }
}

fn fixed_limit(value: u64) -> Rlimit {
    Rlimit {
        current: Some(value),
        maximum: Some(value),
    }
}

fn set_limit(command: &mut Command, resource: Resource, limit: Rlimit) {
    // SAFETY: this is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            let _ = setrlimit(resource, limit);
            Ok(())
        });
    }
}

fn forbid_core_files() {
    let _ = setrlimit(Resource::Core, fixed_limit(0));
}

/// Waits until `child` has ended, and returns its exit status, CPU time and peak memory.
pub fn reap(child: Pid) -> io::Result<Usage> {
    let usage = wait4(child.as_raw_pid(), 0)?;
    Ok(usage.expect("it waits until there is a result"))
}

/// Does the same as [`reap`], but returns `None` at once if `child` has not ended.
pub fn try_to_reap(child: Pid) -> io::Result<Option<Usage>> {
    wait4(child.as_raw_pid(), libc::WNOHANG)
}

/// Reaps our children in a `group` that was killed, and returns their CPU time. They are the
/// processes that their parent had not waited for, such as those of a shell.
pub fn reap_group(group: Pid) -> Duration {
    let mut cpu_time = Duration::ZERO;
    while let Ok(Some(usage)) = wait4(-group.as_raw_pid(), 0) {
        cpu_time += usage.cpu_time;
    }
    cpu_time
}

/// Calls wait4(2), which rustix lacks. Returns `None` if `options` has `WNOHANG` and no child has
/// ended.
fn wait4(target: RawPid, options: libc::c_int) -> io::Result<Option<Usage>> {
    let mut raw_status = 0;
    // SAFETY: `rusage` is all integers, and both pointers are to live values.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        let reaped = libc::wait4(target, &mut raw_status, options, &mut usage);
        (reaped, usage)
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    let bytes_per_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    match reaped {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some(Usage {
            raw_status,
            stop: None,
            cpu_time: duration(usage.ru_utime) + duration(usage.ru_stime),
            peak_bytes: usage.ru_maxrss as u64 * bytes_per_unit,
        })),
    }
}

/// Kills and reaps our descendants until none is left.
pub fn kill_descendants() {
    // The call fails when there is no child.
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            signal_descendants(Signal::KILL);
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// If the judge is stopped, stops the programs until it goes on, since Ctrl-Z reaches only the
/// judge. Returns whether there was such a pause.
pub fn pause_with_the_judge() -> bool {
    if !parent_is_stopped() {
        return false;
    }
    signal_descendants(Signal::STOP);
    while parent_is_stopped() {
        thread::sleep(Duration::from_millis(50));
    }
    signal_descendants(Signal::CONT);
    true
}

/// Sends `signal` to each descendant and to its process group. The group also covers a process that
/// was started after the descendants were listed.
fn signal_descendants(signal: Signal) {
    let descendants = ProcessTable::default().descendants();
    for id in descendants.iter().filter_map(|it| Pid::from_raw(it.id)) {
        let _ = kill_process_group(id, signal);
        let _ = kill_process(id, signal);
    }
}

/// Starts a program that, on Linux, ends if this process is killed. The command is taken by value,
/// so that its copies of any pipes are closed.
pub fn spawn_dependent(mut command: Command) -> io::Result<Child> {
    #[cfg(target_os = "linux")]
    // SAFETY: this is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
            Ok(())
        });
    }
    command.spawn()
}

/// Ends this process as another has ended: with the same code, or by the same signal.
pub fn end_as(status: ExitStatus) -> ! {
    if let Some(number) = status.signal() {
        forbid_core_files();
        // SAFETY: these are plain system calls, and no handler is installed.
        unsafe {
            libc::signal(number, libc::SIG_DFL);
            libc::raise(number);
        }
    }
    process::exit(status.code().unwrap_or(1))
}

/// Keeps this thread from preempting the process that wakes it. A side of a dialogue that has just
/// written is about to wait for the reply anyway, and preempting it costs two more context
/// switches.
pub fn never_preempt() {
    #[cfg(target_os = "linux")]
    // SAFETY: `sched_param` is all integers, and the pointer is to a live value.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &mem::zeroed());
    }
}
