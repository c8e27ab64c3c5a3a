//! The workspace as a file on the user's disk.

use crate::{browser, store::Store};
use rolecall::{present::workspace::file_name, workspace::Workspace};
use web_sys::File;

/// Some ten times the file of 10,000 people and 10,000 DAGs.
const MOST_MEGABYTES: u32 = 100;

pub fn save(store: Store) {
    let workspace = store.peek();
    browser::download(&file_name(&workspace), &workspace.to_json());
}

pub async fn open(store: Store, file: File) {
    let name = file.name();
    let opened =
        read(&file).await.map(|workspace| store.add_workspace(format!("Opened {name}"), workspace));
    store.report(opened.map_err(|why| format!("Could not open {name}: {why}")));
}

async fn read(file: &File) -> Result<Workspace, String> {
    if file.size() > f64::from(MOST_MEGABYTES) * 1e6 {
        return Err(format!("it is over {MOST_MEGABYTES} MB"));
    }
    let text = browser::read_text(file).await.ok_or("the browser could not read it")?;
    Workspace::from_json(&text).map_err(|why| why.to_string())
}
