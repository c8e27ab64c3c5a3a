//! Which workspace the page opens with.

use super::{
    Status,
    database::{self, Stored},
};
use gloo_net::http::Request;
use leptos::prelude::location;
use rolecall::{engine, model::Release, workspace::Workspace};
use wasm_bindgen::JsValue;

pub const EXAMPLE: &str = "example.json";

pub struct Start {
    pub workspace: Workspace,
    /// Why it is not the one that was asked for.
    pub complaint: Option<String>,
    /// The PATH of `?open=PATH`, if it was opened.
    pub link: Option<String>,
    pub(super) stored: Stored,
    pub(super) status: Status,
}

impl Start {
    /// The stored workspace, or else the linked one, or else the example.
    pub async fn load() -> Self {
        let link = linked_path();
        let start = Self::from_slot(link.clone()).await;
        match (start.complaint.clone(), link) {
            (complaint @ Some(_), Some(_)) => Self { complaint, ..Self::from_slot(None).await },
            _ => start,
        }
    }

    async fn from_slot(link: Option<String>) -> Self {
        let read = database::read(slot(link.as_deref())).await;
        let status = match read.as_ref().map(|stored| stored.as_ref().map(parse)) {
            Ok(Some(Ok(workspace))) => {
                let stored = read.unwrap_or_default();
                return Self { workspace, complaint: None, link, stored, status: Status::Saved };
            }
            Ok(Some(Err(unreadable))) => unreadable,
            Ok(None) => Status::Untouched,
            Err(_) => Status::Failed,
        };
        let (workspace, complaint) = match fetch_workspace(link.as_deref().unwrap_or(EXAMPLE)).await
        {
            Ok(workspace) => (workspace, None),
            Err(why) => (Workspace::new(engine::fresh(Release::DEFAULT)), Some(why)),
        };
        Self { workspace, complaint, link, stored: None, status }
    }
}

/// Each linked workspace has a slot of its own, so following a link never replaces other work.
pub(super) fn slot(link: Option<&str>) -> &str {
    link.unwrap_or_default()
}

pub(super) fn parse(stored: &JsValue) -> Result<Workspace, Status> {
    let text = stored.as_string().or_else(|| js_sys::JSON::stringify(stored).ok()?.as_string());
    let text = text.unwrap_or_default();
    Workspace::from_json(&text).map_err(|why| Status::Unreadable { why: why.to_string(), text })
}

fn linked_path() -> Option<String> {
    let query = web_sys::UrlSearchParams::new_with_str(&location().search().ok()?).ok()?;
    query.get("open").filter(|path| !path.is_empty())
}

/// Fetches from this site alone.
pub async fn fetch_workspace(path: &str) -> Result<Workspace, String> {
    fetch(path).await.map_err(|why| format!("Could not open {path}: {why}"))
}

async fn fetch(path: &str) -> Result<Workspace, String> {
    let url = location().href().and_then(|page| web_sys::Url::new_with_base(path, &page));
    let url = url.ok().filter(|url| Ok(url.origin()) == location().origin());
    let url = url.ok_or("only a path on this site can be opened")?;
    // The mode also refuses a redirect to another site.
    let request = Request::get(&url.href()).mode(web_sys::RequestMode::SameOrigin);
    let response = request.send().await.map_err(|_| "the site did not answer")?;
    if !response.ok() {
        return Err(format!("the site answered {}", response.status()));
    }
    let text = response.text().await.map_err(|_| "the download broke off")?;
    Workspace::from_json(&text).map_err(|why| why.to_string())
}
