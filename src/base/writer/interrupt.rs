//! Handles Ctrl+C and SIGTERM, so that they never stop the program halfway through replacing a set of files.

use std::{
    io,
    sync::{Mutex, MutexGuard, Once},
};

use crate::base::lock::locked;

struct State {
    /// How many [`Hold`]s are alive.
    holds: usize,
    is_interrupted: bool,
    listener: Option<Box<dyn Fn() + Send>>,
}

static STATE: Mutex<State> = Mutex::new(State { holds: 0, is_interrupted: false, listener: None });

fn state() -> MutexGuard<'static, State> {
    locked(&STATE)
}

/// The first interrupt is only noted if a [`Hold`] or a listener can stop in good order. A second ends the program.
fn handle() {
    let mut state = state();
    let can_wait = state.holds > 0 || state.listener.is_some();
    if std::mem::replace(&mut state.is_interrupted, true) || !can_wait {
        std::process::exit(1);
    }
    state.listener.iter().for_each(|listener| listener());
}

fn install_handler() {
    static ONCE: Once = Once::new();
    // Without a handler an interrupt simply kills the program, and the next run recovers from that.
    ONCE.call_once(|| drop(ctrlc::set_handler(handle)));
}

/// Makes the first interrupt call `listener`, which must bring the program to an orderly end.
pub(crate) fn listen(listener: impl Fn() + Send + 'static) {
    state().listener = Some(Box::new(listener));
    install_handler();
}

/// While a `Hold` exists, an interrupt only makes [`check`] fail, so that half-written files can be removed.
pub(super) struct Hold(());

impl Hold {
    pub fn new() -> Self {
        state().holds += 1;
        install_handler();
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        state().holds -= 1;
    }
}

/// Fails once the user has asked the program to stop.
pub(crate) fn check() -> io::Result<()> {
    if state().is_interrupted { Err(io::Error::other("it was interrupted")) } else { Ok(()) }
}

/// Runs `work` to its end by holding the lock that the handler needs. `work` would deadlock if it called into this
/// module.
pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _handler_waits = state();
    work()
}
