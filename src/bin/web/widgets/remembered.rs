//! Keeps what was typed into a screen's form while the user is elsewhere, as after Back.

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

thread_local! {
    static TYPED: RefCell<Vec<(Key, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// A field's value: what the user last left in it, or else `first`.
pub fn remembered<T>(form: &'static str, field: &'static str, first: T) -> RwSignal<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let key = Key { environment: use_store().peek().current().address.clone(), form, field };
    let earlier = TYPED.with_borrow(|typed| {
        let (_, value) = typed.iter().find(|(own, _)| *own == key)?;
        value.downcast_ref::<T>().cloned()
    });
    let value = RwSignal::new(earlier.unwrap_or_else(|| first.clone()));
    Effect::new(move || {
        let value = value.get();
        TYPED.with_borrow_mut(|typed| {
            typed.retain(|(own, _)| *own != key);
            if value != first {
                typed.push((key.clone(), Box::new(value)));
            }
        });
    });
    value
}

/// Lets a form start afresh, once its answers have been used.
pub fn forget(form: &str) {
    TYPED.with_borrow_mut(|typed| typed.retain(|(key, _)| key.form != form));
}
