//! Ctrl+C and SIGTERM, which must never stop the program while files are taking their names.

use std::{
    io,
    sync::{Mutex, MutexGuard, Once, PoisonError},
};

struct State {
    /// How many [`Hold`]s are alive.
    holds: usize,
    is_interrupted: bool,
    listener: Option<Box<dyn Fn() + Send>>,
}

static STATE: Mutex<State> = Mutex::new(State { holds: 0, is_interrupted: false, listener: None });

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A first interrupt waits for whoever has something to tidy up. A second ends the program.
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
    // If no handler can be had, an interrupt is as a kill, which the next run recovers from.
    ONCE.call_once(|| drop(ctrlc::set_handler(handle)));
}

/// Has the first interrupt call `listener`, which is to bring the program to an orderly end.
#[cfg(feature = "engine")]
pub(crate) fn listen(listener: impl Fn() + Send + 'static) {
    state().listener = Some(Box::new(listener));
    install_handler();
}

/// While one lives, an interrupt only makes [`check`] fail, so that half-written files can be removed.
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

/// Does `work` to its end, however many interrupts come. It must not call anything else in this module.
pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _handler_waits = state();
    work()
}
