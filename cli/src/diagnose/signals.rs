//! Passes signals on to the command, so that a cancelled job stops and its output is still diagnosed.

#[cfg(unix)]
pub use unix::Forwarding;

/// Elsewhere the console delivers an interrupt to the command itself.
#[cfg(not(unix))]
pub struct Forwarding;

#[cfg(not(unix))]
impl Forwarding {
    pub fn begin() -> Self {
        Self
    }

    pub fn target(&self, _: &std::process::Child) {}
}

#[cfg(not(unix))]
impl Drop for Forwarding {
    fn drop(&mut self) {}
}

#[cfg(unix)]
mod unix {
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};

    /// The command's process id, or 0 while there is none.
    static COMMAND: AtomicI32 = AtomicI32::new(0);
    /// A signal that came before the command had started.
    static EARLY: AtomicI32 = AtomicI32::new(0);

    /// Signals are forwarded until this is dropped.
    pub struct Forwarding(Vec<(c_int, libc::sigaction)>);

    fn send(signal: c_int) {
        match COMMAND.load(SeqCst) {
            0 => EARLY.store(signal, SeqCst),
            // SAFETY: `kill` takes no pointers, and may be called in a signal handler.
            command => _ = unsafe { libc::kill(command, signal) },
        }
    }

    extern "C" fn forward(signal: c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: the kernel passes a valid `info` to a handler that was installed with SA_SIGINFO.
        let from_terminal =
            unsafe { (*info).si_pid() } == 0 && matches!(signal, SIGINT | SIGQUIT) && is_in_foreground();
        // The terminal signals the whole group, and a second interrupt makes many runners skip their report.
        if !from_terminal || COMMAND.load(SeqCst) == 0 {
            send(signal);
        }
    }

    /// A signal from outside a container has no sender either, so the terminal must be checked too.
    fn is_in_foreground() -> bool {
        // SAFETY: neither call takes a pointer, and both may be called in a signal handler.
        (0..3).any(|descriptor| unsafe { libc::tcgetpgrp(descriptor) == libc::getpgrp() })
    }

    impl Forwarding {
        pub fn begin() -> Self {
            // SAFETY: it takes no pointers. If this is inherited as ignored, the command's status is thrown away.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
            let install = |signal| {
                // SAFETY: all zeroes is a valid `sigaction`, the pointers are to locals, and `forward` does only
                // what a signal handler may.
                unsafe {
                    let [mut action, mut earlier] = std::mem::zeroed::<[libc::sigaction; 2]>();
                    action.sa_sigaction = forward as *const () as usize;
                    action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                    libc::sigaction(signal, std::ptr::null(), &raw mut earlier);
                    // The command must inherit what is ignored, as under nohup.
                    let installed = earlier.sa_sigaction != libc::SIG_IGN
                        && libc::sigaction(signal, &raw const action, std::ptr::null_mut()) == 0;
                    installed.then_some((signal, earlier))
                }
            };
            Self([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2].into_iter().filter_map(install).collect())
        }

        pub fn target(&self, command: &std::process::Child) {
            COMMAND.store(command.id() as i32, SeqCst);
            match EARLY.swap(0, SeqCst) {
                0 => {}
                signal => send(signal),
            }
        }
    }

    impl Drop for Forwarding {
        fn drop(&mut self) {
            COMMAND.store(0, SeqCst);
            for (signal, earlier) in &self.0 {
                // SAFETY: `earlier` is what `sigaction` returned for this signal.
                unsafe { libc::sigaction(*signal, earlier, std::ptr::null_mut()) };
            }
        }
    }
}
