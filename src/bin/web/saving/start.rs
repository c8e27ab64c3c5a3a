//! Which workspace the page opens with.

use super::{
    Listed, Slot, Status,
    database::{self, Stamp, Stored},
    tab,
};
use gloo_net::http::Request;
use leptos::prelude::location;
use rolecall::{engine, model::Release, workspace::Workspace};

pub const EXAMPLE: &str = "example.json";

pub struct Start {
    pub workspace: Workspace,
    /// Why it is not the one that was asked for.
    pub complaint: Option<String>,
    pub(super) slot: Slot,
    pub(super) stamp: Stamp,
    pub(super) status: Status,
    pub(super) stored: Vec<Listed>,
}

impl Start {
    /// The workspace of a `?open=` link, or else the one that was open last, or else the example.
    pub async fn load() -> Self {
        let stored = database::list().await.unwrap_or_default();
        let mut complaint = None;
        if let Some(path) = linked_path() {
            let linked = Self::from_slot(Slot(path)).await;
            if linked.complaint.is_none() {
                return Self { stored, ..linked };
            }
            complaint = linked.complaint;
        }
        let start = Self::from_slot(usual_slot(&stored)).await;
        Self { complaint: complaint.or(start.complaint), stored, ..start }
    }

    /// What the slot holds. An empty one starts as its link's file, or as the example.
    pub(super) async fn from_slot(slot: Slot) -> Self {
        let (mut workspace, mut stamp, mut complaint) = (None, None, None);
        let status = match database::read(&slot).await {
            Ok(Some(Stored { stamp: found, text })) => match parse(text) {
                Ok(parsed) => {
                    (workspace, stamp) = (Some(parsed), found);
                    Status::Saved
                }
                Err(unreadable) => unreadable,
            },
            Ok(None) => Status::Untouched,
            Err(_) => Status::Failed,
        };
        if workspace.is_none() {
            match fetch_workspace(slot.link().unwrap_or(EXAMPLE)).await {
                Ok(fetched) => workspace = Some(fetched),
                Err(why) => complaint = Some(why),
            }
        }
        let workspace =
            workspace.unwrap_or_else(|| Workspace::new(engine::fresh(Release::DEFAULT)));
        Self { workspace, complaint, slot, stamp, status, stored: Vec::new() }
    }
}

/// A linked workspace opens by its link or from the switcher, and never by default.
fn usual_slot(stored: &[Listed]) -> Slot {
    let own = || stored.iter().map(|listed| &listed.slot).filter(|slot| slot.link().is_none());
    match tab::last_slot().map(Slot) {
        Some(last) if last == Slot::default() || own().any(|slot| *slot == last) => last,
        _ => own().next().cloned().unwrap_or_default(),
    }
}

pub(super) fn parse(text: String) -> Result<Workspace, Status> {
    Workspace::from_json(&text).map_err(|why| Status::Unreadable { why: why.to_string(), text })
}

pub fn linked_path() -> Option<String> {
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
