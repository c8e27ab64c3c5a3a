//! Which workspace the page opens with.

use super::{
    Status,
    database::{self, Stamp, Stored},
};
use gloo_net::http::Request;
use leptos::prelude::location;
use rolecall::{engine, model::Release, workspace::Workspace};

pub const EXAMPLE: &str = "example.json";

pub struct Start {
    pub workspace: Workspace,
    /// Why it is not the one that was asked for.
    pub complaint: Option<String>,
    /// The PATH of `?open=PATH`, if it was opened.
    pub link: Option<String>,
    pub(super) stamp: Stamp,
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
        let status = match database::read(slot(link.as_deref())).await {
            Ok(Some(Stored { stamp, text })) => match parse(text) {
                Ok(workspace) => {
                    return Self { workspace, complaint: None, link, stamp, status: Status::Saved };
                }
                Err(unreadable) => unreadable,
            },
            Ok(None) => Status::Untouched,
            Err(_) => Status::Failed,
        };
        let (workspace, complaint) = match fetch_workspace(link.as_deref().unwrap_or(EXAMPLE)).await
        {
            Ok(workspace) => (workspace, None),
            Err(why) => (Workspace::new(engine::fresh(Release::DEFAULT)), Some(why)),
        };
        Self { workspace, complaint, link, stamp: None, status }
    }
}

/// Each linked workspace has a slot of its own, so following a link never replaces other work.
pub(super) fn slot(link: Option<&str>) -> &str {
    link.unwrap_or_default()
}

pub(super) fn parse(text: String) -> Result<Workspace, Status> {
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
