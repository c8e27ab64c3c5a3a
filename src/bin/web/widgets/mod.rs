//! The parts that every screen is made of. Their looks are in `style/`.

mod button;
mod code_block;
mod dialog;
mod field;
mod file_drop;
mod form;
mod icon;
mod layout;
mod menu;
mod modal;
mod picker;
mod remembered;
mod selection;
mod status;
mod tabs;
mod windowed;

pub use button::{Button, IconButton, Kind, LinkButton};
pub use code_block::{CodeBlock, CopyButton};
pub use dialog::{Dialog, FormDialog};
pub use field::{Checkbox, SearchField, Select, TextField};
pub use file_drop::{FileDrop, FileInput};
pub use form::Form;
pub use icon::Icon;
pub use layout::{Card, EmptyState, Page, Section, SidePanel};
pub use menu::{Menu, MenuItem};
pub use modal::{Modal, opens};
pub use picker::Picker;
pub use remembered::{forget, holds_typed_text, is_outdated, remembered};
pub use selection::Selection;
pub use status::{Badge, Chip, Notice, VerdictMark, badge, tone_name};
pub use tabs::{Segmented, Tabs};
pub use windowed::{Column, DataTable, WindowedList};

/// An id for tying a label or a popup to its control.
fn unique_id() -> String {
    use std::sync::atomic::{AtomicU32, Ordering};
    static LAST: AtomicU32 = AtomicU32::new(0);
    format!("w{}", LAST.fetch_add(1, Ordering::Relaxed))
}
