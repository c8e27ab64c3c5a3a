//! The names under which workspaces are stored.

/// The workspace of a `?open=PATH` link is stored under that path, so a link never replaces other
/// work. A first visit uses the empty name, and each workspace that is added gets a random one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slot(pub(super) String);

impl Slot {
    /// No path starts with `#`.
    pub(super) fn unused() -> Self {
        Self(format!("#{}", js_sys::Math::random().to_bits()))
    }

    /// For an address. It is never empty, and means nothing in another browser.
    pub fn id(&self) -> String {
        format!("w{}", self.0.trim_start_matches('#'))
    }

    /// The path that it was opened from.
    pub fn link(&self) -> Option<&str> {
        let is_path = !self.0.is_empty() && !self.0.starts_with('#');
        is_path.then_some(&self.0)
    }
}
