//! The one place where a dialog shows, so that it outlives the row or panel that opened it.

use crate::browser;
use leptos::{ev, prelude::*};
use std::sync::Arc;

/// Makes a dialog, given the way to close it.
type Content = Arc<dyn Fn(Callback<()>) -> AnyView + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Modal(RwSignal<Option<Content>>);

impl Modal {
    pub fn new() -> Self {
        let content = RwSignal::new(None);
        window_event_listener(ev::hashchange, move |_| {
            // Back leaves a dialog open if closing it would lose what was typed.
            if !browser::shows_edited_dialog() {
                content.set(None);
            }
        });
        Self(content)
    }

    pub fn open(self, content: impl Fn(Callback<()>) -> AnyView + Send + Sync + 'static) {
        self.0.set(Some(Arc::new(content)));
    }

    pub fn view(self) -> impl IntoView {
        let close = Callback::new(move |()| self.0.set(None));
        move || self.0.get().map(|content| untrack(|| content(close)))
    }
}

/// A click handler that shows a dialog.
pub fn opens(
    content: impl Fn(Callback<()>) -> AnyView + Send + Sync + 'static,
) -> impl Fn(ev::MouseEvent) + Clone {
    handler(Arc::new(content))
}

/// Not generic, so that the page holds one copy of it.
fn handler(content: Content) -> impl Fn(ev::MouseEvent) + Clone {
    let modal = expect_context::<Modal>();
    move |_| modal.0.set(Some(content.clone()))
}
