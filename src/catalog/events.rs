//! What the rows of Airflow's event log stand for, as measured on each route.

use super::{Catalog, Effect};
use crate::model::Release;
use std::{collections::BTreeMap, sync::LazyLock};

/// Of all releases together, since one log can span an upgrade.
static EVENTS: LazyLock<BTreeMap<&str, Vec<Effect>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<&str, Vec<Effect>>::new();
    for release in Release::ALL.into_iter().rev() {
        for (event, effects) in &Catalog::of(release).events {
            let known = all.entry(event).or_default();
            for effect in effects {
                if !known.contains(effect) {
                    known.push(*effect);
                }
            }
        }
    }
    all
});

/// What a row may have been, going by its `event` column. Several routes can write one event, and
/// the likeliest comes first. It is empty for an event that no measured request writes.
pub fn abilities_of_event(event: &str) -> &'static [Effect] {
    // Airflow 2 writes `ui.` for `api.` when one of its own pages calls the REST API.
    let as_rest = event.strip_prefix("ui.").map(|name| format!("api.{name}"));
    EVENTS.get(as_rest.as_deref().unwrap_or(event)).map_or(&[], Vec::as_slice)
}
