//! What the page asks of the browser: files, the clipboard and focus.

use leptos::prelude::*;
use rolecall::model::Date;
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, File, HtmlAnchorElement, HtmlElement, Url};

/// An address from which `bytes` can be downloaded.
pub fn blob_url(bytes: &[u8]) -> Result<String, JsValue> {
    let blob =
        Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)))?;
    Url::create_object_url_with_blob(&blob)
}

pub fn download(file_name: &str, text: &str) {
    download_bytes(file_name, text.as_bytes());
}

pub fn download_bytes(file_name: &str, bytes: &[u8]) {
    let (Ok(url), Ok(link)) = (blob_url(bytes), document().create_element("a")) else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), Duration::from_secs(60));
}

/// Whether the text reached the clipboard, which browsers withhold from pages served over plain HTTP.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// The files chosen in a file input, which is then emptied so that they can be chosen again.
pub fn take_files(change: &web_sys::Event) -> Vec<File> {
    let input = event_target::<web_sys::HtmlInputElement>(change);
    let files =
        input.files().map(|list| (0..list.length()).filter_map(|at| list.get(at)).collect());
    input.set_value("");
    files.unwrap_or_default()
}

/// Unlike `File::text`, a `FileReader` heeds a byte order mark.
pub async fn read_text(file: &File) -> Option<String> {
    let reader = web_sys::FileReader::new().ok()?;
    reader.read_as_text(file).ok()?;
    let ended = js_sys::Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)));
    JsFuture::from(ended).await.ok()?;
    reader.result().ok()?.as_string()
}

/// By the user's clock and time zone. `None` if that clock is absurd.
pub fn today() -> Option<Date> {
    let now = js_sys::Date::new_0();
    Date::new(now.get_full_year() as u16, now.get_month() as u8 + 1, now.get_date() as u8)
}

/// Lets the browser paint and take input.
pub async fn next_turn() {
    let turn =
        js_sys::Promise::new(&mut |resume, _| _ = window().set_timeout_with_callback(&resume));
    JsFuture::from(turn).await.ok();
}

pub fn shows_dialog() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

/// Whether something has been typed or picked in a dialog's form.
pub fn shows_edited_dialog() -> bool {
    matches!(document().query_selector("dialog form.edited"), Ok(Some(_)))
}

pub fn focus(element: &Element) {
    element.unchecked_ref::<HtmlElement>().focus().ok();
}

/// Gives the focus back to whatever has it now, when the calling component goes.
pub fn restore_focus_on_cleanup() {
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        if let Some(Some(opener)) = opener.try_get_value() {
            request_animation_frame(move || {
                if document().active_element().is_none_or(|now| now.tag_name() == "BODY") {
                    focus(&opener);
                }
            });
        }
    });
}
