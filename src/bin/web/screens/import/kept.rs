//! What the Import screen holds while another screen is shown, so that Back loses nothing.

use super::sources::Source;
use crate::saving::leaving;
use leptos::prelude::*;
use rolecall::import::SheetChoices;

/// The files that wait, and what the user has said about them.
#[derive(Clone, Default)]
pub struct Pending {
    pub sources: Vec<Source>,
    /// Whose rules to use where the files leave that open. Empty until the user picks.
    pub release: String,
    /// Whether to leave the open workspace out of it.
    pub starts_anew: bool,
    pub sheets: SheetChoices,
    /// Numbers the pasted texts.
    pub pastes: usize,
}

impl Pending {
    pub fn paste(&mut self, text: &str) {
        self.pastes += 1;
        self.sources.extend(Source::pasted(self.pastes, text));
    }
}

thread_local! {
    static PENDING: ArcRwSignal<Pending> = guarded();
}

/// A reload would drop the files that wait, so the browser asks first, whichever screen is shown.
fn guarded() -> ArcRwSignal<Pending> {
    let pending = ArcRwSignal::<Pending>::default();
    let watched = pending.clone();
    leaving::ask_while(Box::new(move || !watched.read_untracked().sources.is_empty()));
    pending
}

pub fn pending() -> RwSignal<Pending, LocalStorage> {
    RwSignal::from_local(PENDING.with(Clone::clone))
}
