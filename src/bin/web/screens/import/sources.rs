//! What was dropped, picked or pasted, as named blobs. Only the worker reads them.

use super::worker::NamedBlob;
use js_sys::{Array, Function, Promise};
use rolecall::import::may_hold_anything;
use rolecall::model::Date;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
};

/// One file, folder or paste.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    /// Each path starts with the name.
    pub files: Vec<NamedBlob>,
}

impl Source {
    fn one(name: String, blob: Blob) -> Self {
        Self { files: vec![NamedBlob { path: name.clone(), blob }], name }
    }

    pub fn pasted(number: usize, text: &str) -> Option<Self> {
        let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
        Some(Self::one(format!("Pasted text {number}"), blob))
    }
}

/// The day on which a file was last written. Pasted text is of today.
pub fn modified(blob: &Blob) -> Option<Date> {
    let time = blob.dyn_ref::<File>().map_or_else(js_sys::Date::now, File::last_modified);
    let time = js_sys::Date::new(&time.into());
    Date::new(time.get_full_year() as u16, time.get_month() as u8 + 1, time.get_date() as u8)
}

/// The name of a dropped folder that the browser could not list.
pub struct UnreadableFolder(pub String);

/// The files of a chooser. Those of a folder know their paths in it.
pub fn picked(files: Vec<File>) -> Vec<Source> {
    let path = |file: &File| {
        let path = js_sys::Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string()?;
        Some(path).filter(|path| !path.is_empty())
    };
    let Some(first) = files.first().and_then(path) else {
        return files.into_iter().map(|file| Source::one(file.name(), file.into())).collect();
    };
    let name = first.split('/').next().unwrap_or(&first).to_owned();
    let named = |file: File| Some(NamedBlob { path: path(&file)?, blob: file.into() });
    vec![Source { name, files: files.into_iter().filter_map(named).collect() }]
}

/// A transfer can be asked only while its event lasts, so this takes what it holds before it awaits.
pub fn transferred(
    transfer: &DataTransfer,
) -> impl Future<Output = Result<Vec<Source>, UnreadableFolder>> + use<> {
    let items = transfer.items();
    let (mut sources, mut folders) = (Vec::new(), Vec::new());
    for item in (0..items.length()).filter_map(|at| items.get(at)) {
        match item.webkit_get_as_entry().ok().flatten().filter(FileSystemEntry::is_directory) {
            Some(folder) => folders.push(folder),
            None => sources.extend(picked(item.get_as_file().ok().flatten().into_iter().collect())),
        }
    }
    async move {
        for folder in folders {
            let name = folder.name();
            let files = walk(folder).await.map_err(|_| UnreadableFolder(name.clone()))?;
            sources.push(Source { name, files });
        }
        Ok(sources)
    }
}

/// Starts a call that answers through a callback.
fn asking(call: &dyn Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |resolve, reject| call(&resolve, &reject)).into()
}

async fn walk(top: FileSystemEntry) -> Result<Vec<NamedBlob>, JsValue> {
    let (mut folders, mut asked) = (vec![top], Vec::new());
    while let Some(folder) = folders.pop() {
        let reader = folder.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let batch = asking(&|done, failed| {
                _ = reader.read_entries_with_callback_and_callback(done, failed)
            });
            let entries: Array = batch.await?.unchecked_into();
            if entries.length() == 0 {
                break;
            }
            for entry in entries.iter().map(FileSystemEntry::unchecked_from_js) {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                if entry.is_file() {
                    let entry: FileSystemFileEntry = entry.unchecked_into();
                    asked.push((
                        path,
                        asking(&|done, failed| entry.file_with_callback_and_callback(done, failed)),
                    ));
                } else if may_hold_anything(&path) {
                    folders.push(entry);
                }
            }
        }
    }
    let mut files = Vec::new();
    for (path, file) in asked {
        files.push(NamedBlob { path, blob: file.await?.unchecked_into() });
    }
    Ok(files)
}
