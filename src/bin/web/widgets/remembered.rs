//! Keeps what was typed into a screen's form while the user is elsewhere, as after Back.

use crate::browser;
use crate::store::use_store;
use leptos::prelude::*;
use rolecall::model::Address;
use std::{any::Any, cell::RefCell};

/// What is typed for one environment never shows in another.
#[derive(Clone, PartialEq)]
struct Key {
    environment: Address,
    form: &'static str,
    field: &'static str,
}

struct Typed {
    key: Key,
    value: Box<dyn Any>,
    /// What the field held before the user changed it.
    first: Box<dyn Any>,
    /// Whether the field would now start with something else.
    is_outdated: bool,
}

thread_local! {
    static TYPED: RefCell<Vec<Typed>> = const { RefCell::new(Vec::new()) };
}

fn environment() -> Address {
    use_store().peek().current().address.clone()
}

/// A field's value: what the user last left in it, or else `first`.
pub fn remembered<T>(form: &'static str, field: &'static str, first: T) -> RwSignal<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let key = Key { environment: environment(), form, field };
    let earlier = TYPED.with_borrow_mut(|all| {
        let typed = all.iter_mut().find(|typed| typed.key == key)?;
        typed.is_outdated = typed.first.downcast_ref() != Some(&first);
        typed.value.downcast_ref::<T>().cloned()
    });
    let value = RwSignal::new(earlier.unwrap_or_else(|| first.clone()));
    Effect::new(move || {
        let value = value.get();
        TYPED.with_borrow_mut(|all| {
            if value == first {
                all.retain(|typed| typed.key != key);
            } else if let Some(typed) = all.iter_mut().find(|typed| typed.key == key) {
                typed.value = Box::new(value);
            } else {
                let (value, first) = (Box::new(value), Box::new(first.clone()));
                all.push(Typed { key: key.clone(), value, first, is_outdated: false });
            }
        });
    });
    value
}

/// Whether a field that was just made holds text which started from an earlier state of the draft.
pub fn is_outdated(form: &str) -> bool {
    let environment = environment();
    let is_of_form =
        |typed: &&Typed| typed.key.form == form && typed.key.environment == environment;
    TYPED.with_borrow(|all| all.iter().filter(is_of_form).any(|typed| typed.is_outdated))
}

/// Lets a form start afresh.
pub fn forget(form: &str) {
    TYPED.with_borrow_mut(|all| all.retain(|typed| typed.key.form != form));
}

/// Whether a reload would lose something that was typed into a dialog or a screen's form.
pub fn holds_typed_text() -> bool {
    browser::shows_edited_dialog() || TYPED.with_borrow(|all| !all.is_empty())
}
