//! What edits and syncs leave behind.

mod apply;
mod assume;
mod bind_roles;
mod dag_sync;
mod declared;
mod delete_roles;
mod draft;
mod moves;
mod refusal;
mod rivals;
mod role_sync;
mod settings;
mod upgrade;

pub use assume::{assumptions, complete, fresh};
pub use declared::{Declared, DeclaredGrant, Fault, Origin, Rest, actions_for, right_named};
pub use draft::{Draft, Stage, in_order};
pub use refusal::Refusal;
pub use rivals::with_stand_ins;
pub use role_sync::restored_to;
pub use settings::{EntryPoint, Registration, Settings};
