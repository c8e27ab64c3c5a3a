//! Stored grants on single DAGs, as the Roles and DAGs screens list them.

use crate::engine::{Engine, Origin};
use crate::model::{DagId, DagRight, DagRights, Doubt, Held, RoleName};
use crate::review::reasons::origin_story;
use crate::text::{
    label::{Label, Tone},
    query::Query,
    words::capitalized,
};

/// `read`, or `create runs`
pub fn right_words(right: DagRight) -> String {
    let action = action_word(right.action());
    if right.is_on_runs() { format!("{action} runs") } else { action.to_owned() }
}

/// `read` for `can_read`, and `menu` for `menu_access`.
pub fn action_word(action: &str) -> &str {
    if action == "menu_access" { "menu" } else { action.strip_prefix("can_").unwrap_or(action) }
}

/// What one role holds on one DAG.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrantRow {
    /// Such as `read, edit, perhaps delete`.
    pub rights: String,
    pub origins: Vec<Label>,
    /// The origins in full.
    pub story: String,
}

impl GrantRow {
    pub fn new(engine: &Engine, role: &str, dag: &DagId) -> Self {
        let Held { certain: rights, maybe } = engine.environment().grants_on(dag).of(role);
        let doubted = maybe.iter().map(|right| format!("perhaps {}", right_words(right)));
        let mut origins = Vec::new();
        for origin in (rights | maybe).iter().map(|right| engine.origin(role, dag, right)) {
            if !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        let stories: Vec<_> =
            origins.iter().map(|&origin| origin_story(engine, dag, origin)).collect();
        let exists = engine.environment().dags.contains(dag);
        let label = |origin| match origin {
            _ if !exists => Label::new(Tone::Warn, "DAG is gone", ""),
            Origin::Folder => Label::new(Tone::Neutral, "Folder", ""),
            Origin::AccessControl { .. } => Label::new(Tone::Neutral, "access_control", ""),
            Origin::ByHand => Label::new(Tone::Warn, "By hand", ""),
            Origin::Unread => Label::new(Tone::Neutral, "Origin unknown", ""),
        };
        Self {
            rights: rights.iter().map(right_words).chain(doubted).collect::<Vec<_>>().join(", "),
            origins: origins.into_iter().map(label).collect(),
            story: capitalized(&stories.join("; ")),
        }
    }
}

/// The DAGs on which a role holds something, deleted ones included.
pub fn dags_of(engine: &Engine, role: &str, query: &Query) -> Vec<DagId> {
    let held =
        engine.environment().grants.iter().filter(|grants| grants.of(role) != Default::default());
    held.map(|grants| &grants.dag).filter(|dag| query.matches(&[dag])).cloned().collect()
}

pub fn roles_on(engine: &Engine, dag: &str) -> Vec<RoleName> {
    let grants = engine.environment().grants.get(dag);
    grants.into_iter().flat_map(|grants| &grants.roles).map(|grant| grant.role.clone()).collect()
}

/// Why [`roles_on`] may not be all.
pub fn doubt(engine: &Engine, dag: &str) -> Option<&'static str> {
    match engine.environment().grants.get(dag)?.doubt {
        Doubt::Nobody => None,
        Doubt::AssumedRoles => Some("Roles that were not exported may hold more."),
        Doubt::AnyRole => Some("Any role may hold more: what its last sync granted is not known."),
    }
}

/// Whether the grants are in doubt because of something that a manifest would show.
pub fn awaits_manifest(engine: &Engine, dag: &str) -> bool {
    engine.environment().grants.get(dag).is_some_and(|grants| grants.doubt == Doubt::AnyRole)
}

pub fn toggled(rights: DagRights, right: DagRight, held: bool) -> DagRights {
    if held { rights | right.into() } else { rights - right.into() }
}
