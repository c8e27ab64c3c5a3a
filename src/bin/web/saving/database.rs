//! The browser's IndexedDB, as slots that each hold one workspace.

use super::{Listed, Slot};
use idb::{
    Database, DatabaseEvent, Error, Factory, ObjectStore, ObjectStoreParams, TransactionMode,
};
use rolecall::{present::workspace::EnvironmentCard, workspace::Workspace};
use wasm_bindgen::JsValue;

const DATABASE: &str = "rolecall";
const TABLE: &str = "workspaces";

/// A slot's records. An edit rewrites all but `CURRENT`, which is the large one.
const STAMP: &str = "stamp";
const CARD: &str = "card";
const REST: &str = "rest";
const CURRENT: &str = "current";

/// Changes with each write, so that a tab can tell whether another has written.
pub type Stamp = Option<String>;

pub struct Stored {
    pub stamp: Stamp,
    /// Anything may be in a slot, so this need not be a workspace.
    pub text: String,
}

async fn open() -> Result<Database, Error> {
    let mut request = Factory::new()?.open(DATABASE, None)?;
    request.on_upgrade_needed(|event| {
        // If this fails, so does the transaction that follows.
        if let Ok(database) = event.database() {
            database.create_object_store(TABLE, ObjectStoreParams::new()).ok();
        }
    });
    request.await
}

/// The connection closes when the transaction ends, so that it never blocks another tab.
async fn transaction(mode: TransactionMode) -> Result<idb::Transaction, Error> {
    let database = open().await?;
    let transaction = database.transaction(&[TABLE], mode);
    database.close();
    transaction
}

async fn finish(transaction: idb::Transaction) -> Result<(), Error> {
    // Browsers report a full disk by aborting.
    if transaction.await?.is_committed() {
        Ok(())
    } else {
        Err(Error::TransactionCommitError(JsValue::NULL))
    }
}

fn key(record: &str, slot: &Slot) -> JsValue {
    format!("{record}:{}", slot.0).into()
}

async fn get(table: &ObjectStore, record: &str, slot: &Slot) -> Result<Option<String>, Error> {
    let value = table.get(key(record, slot))?.await?;
    let as_json = |value: &JsValue| js_sys::JSON::stringify(value).ok()?.as_string();
    Ok(value.map(|value| value.as_string().or_else(|| as_json(&value)).unwrap_or_default()))
}

pub async fn read(slot: &Slot) -> Result<Option<Stored>, Error> {
    let table = transaction(TransactionMode::ReadOnly).await?.object_store(TABLE)?;
    let stamp = get(&table, STAMP, slot).await?;
    Ok(match (get(&table, CURRENT, slot).await?, get(&table, REST, slot).await?) {
        (None, None) => None,
        (current, rest) => {
            let text =
                Workspace::join_json(&current.unwrap_or_default(), &rest.unwrap_or_default());
            Some(Stored { stamp, text })
        }
    })
}

/// Every slot that holds something.
pub async fn list() -> Result<Vec<Listed>, Error> {
    let table = transaction(TransactionMode::ReadOnly).await?.object_store(TABLE)?;
    let mut listed = Vec::new();
    for key in table.get_all_keys(None, None)?.await? {
        if let Some((STAMP, slot)) = key.as_string().unwrap_or_default().split_once(':') {
            let slot = Slot(slot.to_owned());
            let card = get(&table, CARD, &slot).await?;
            listed.push(Listed {
                slot,
                card: card.and_then(|json| EnvironmentCard::from_json(&json)),
            });
        }
    }
    // Format 1 was stored without cards.
    for unknown in listed.iter_mut().filter(|listed| listed.card.is_none()) {
        let workspace =
            read(&unknown.slot).await?.and_then(|stored| Workspace::from_json(&stored.text).ok());
        unknown.card = workspace.as_ref().map(EnvironmentCard::of);
    }
    Ok(listed)
}

/// What a write may replace.
pub enum Replace {
    Anything,
    /// What this tab last saw, which already holds the workspace's `current` or does not.
    Only {
        stamp: Stamp,
        has_current: bool,
    },
}

/// Stores the workspace in one transaction and gives its stamp, unless the slot has changed.
pub async fn write(slot: &Slot, workspace: &Workspace, replace: Replace) -> Result<Stamp, Error> {
    let transaction = transaction(TransactionMode::ReadWrite).await?;
    let table = transaction.object_store(TABLE)?;
    let keeps_current = match (get(&table, STAMP, slot).await?, replace) {
        (_, Replace::Anything) | (None, Replace::Only { stamp: None, .. }) => false,
        (found, Replace::Only { stamp, has_current }) if found == stamp => has_current,
        _ => return Ok(None),
    };
    // A `current` of an earlier format must not stay beside a rest of today's.
    let stored_rest = get(&table, REST, slot).await?.unwrap_or_default();
    let keeps_current = keeps_current && Workspace::has_todays_format(&stored_rest);
    let stamp = js_sys::Math::random().to_bits().to_string();
    let mut records = vec![
        (REST, workspace.json_besides_current()),
        (CARD, EnvironmentCard::of(workspace).to_json()),
        (STAMP, stamp.clone()),
    ];
    if !keeps_current {
        records.push((CURRENT, workspace.current_json()));
    }
    for (record, text) in records {
        if let Err(error) = table.put(&text.into(), Some(&key(record, slot))) {
            // The records that were put must not be kept without the others.
            transaction.abort().ok();
            return Err(error);
        }
    }
    finish(transaction).await.map(|()| Some(stamp))
}

pub async fn remove(slot: &Slot) -> Result<(), Error> {
    let transaction = transaction(TransactionMode::ReadWrite).await?;
    let table = transaction.object_store(TABLE)?;
    for record in [STAMP, CARD, REST, CURRENT] {
        table.delete(key(record, slot))?;
    }
    finish(transaction).await
}

/// Asks the browser not to evict the storage when the disk fills up. It may refuse.
pub fn ask_to_persist() {
    let window = leptos::prelude::window();
    // A page that is served over plain HTTP has no storage manager.
    if window.is_secure_context() {
        window.navigator().storage().persist().ok();
    }
}

pub async fn erase() -> Result<(), Error> {
    let transaction = transaction(TransactionMode::ReadWrite).await?;
    transaction.object_store(TABLE)?.clear()?;
    finish(transaction).await
}
