//! The browser's IndexedDB, as slots that each hold one workspace's text.

use idb::{Database, DatabaseEvent, Error, Factory, ObjectStoreParams, TransactionMode};
use wasm_bindgen::JsValue;

const DATABASE: &str = "rolecall";
const TABLE: &str = "workspaces";

/// What a slot holds. Anything may be there, so it is not assumed to be text.
pub type Stored = Option<JsValue>;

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
    let committed = transaction.await?.is_committed();
    committed.then_some(()).ok_or(Error::TransactionCommitError(JsValue::NULL))
}

pub async fn read(slot: &str) -> Result<Stored, Error> {
    let transaction = transaction(TransactionMode::ReadOnly).await?;
    transaction.object_store(TABLE)?.get(JsValue::from(slot))?.await
}

/// Stores `text` if `may_replace` accepts what is there, in one transaction. Says whether it did.
pub async fn write(
    slot: &str,
    text: &JsValue,
    may_replace: impl FnOnce(&JsValue) -> bool,
) -> Result<bool, Error> {
    let transaction = transaction(TransactionMode::ReadWrite).await?;
    let (table, key) = (transaction.object_store(TABLE)?, JsValue::from(slot));
    if !table.get(key.clone())?.await?.is_none_or(|stored| may_replace(&stored)) {
        return Ok(false);
    }
    table.put(text, Some(&key))?.await?;
    finish(transaction).await.map(|()| true)
}

pub async fn erase() -> Result<(), Error> {
    let transaction = transaction(TransactionMode::ReadWrite).await?;
    transaction.object_store(TABLE)?.clear()?.await?;
    finish(transaction).await
}
