//! Lets a form take what is typed in its pickers and not yet picked.

use leptos::{ev, prelude::*};

/// Picks what is typed in one picker, or says why it cannot.
type Settle = Callback<(), Result<(), String>>;

#[derive(Clone, Copy)]
pub struct Form {
    pickers: StoredValue<Vec<Settle>>,
    /// Whether anything has been typed or picked.
    pub(super) is_edited: RwSignal<bool>,
}

impl Form {
    /// The pickers that are made after this belong to the form.
    pub fn provide() -> Self {
        let form = Self { pickers: StoredValue::default(), is_edited: RwSignal::new(false) };
        provide_context(form);
        form
    }

    pub(super) fn add(self, settle: Settle) {
        self.pickers.write_value().push(settle);
    }

    /// To be called before the form's values are read. A picker that has gone is skipped.
    pub fn submit(self, event: &ev::SubmitEvent) -> Result<(), String> {
        event.prevent_default();
        self.pickers.get_value().into_iter().filter_map(|settle| settle.try_run(())).collect()
    }
}
