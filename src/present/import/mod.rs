//! What the Import screen says: what is known, what is missing, and what accepting would change.

mod checklist;
mod gaps;
mod hidden_files;
mod preview;
mod sheets;

pub use checklist::{Item, checklist};
pub use gaps::{Answer, Gap, answers, gaps, name_after_files};
pub use hidden_files::{browser_withholds_hidden_files, hidden_files_warning};
pub use preview::{ImportPreview, ProblemLine, drift_lines, problems};
pub use sheets::{columns_as_read, meanings};
