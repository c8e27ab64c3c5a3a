//! What the screens list, and the edits that their buttons make.

mod dags;
mod pasted_lists;
mod people;
mod pickers;
mod roles;
mod saving;
mod teams;

use crate::findings::{EXAMPLE, engine};
use rolecall::workspace::Workspace;

fn example() -> Workspace {
    Workspace::from_json(EXAMPLE).unwrap()
}
