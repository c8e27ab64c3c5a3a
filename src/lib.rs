//! Who can do what in Cloud Composer's Airflow, and why.
//!
//! This library is internal: it serves Rolecall's three programs and its tests, and may change in any
//! release. What stays stable is the command line and the workspace file.
//!
//! An [`Environment`](model::Environment) is plain data, usually from [`import`]. A
//! [`Workspace`](workspace::Workspace) pairs it with [`Edit`](model::Edit)s, which give a draft.
//! An [`Engine`](engine::Engine) answers questions about either, by the [`catalog`] of its Airflow
//! version, and [`present`] puts the answers into words. Nothing here knows the DOM, files or a clock.
//! `docs/architecture.md` shows the layers.
//!
//! ```
//! use rolecall::catalog::keys;
//! use rolecall::change::settings;
//! use rolecall::engine::{self, Engine, Verdict, Who};
//! use rolecall::model::{AccessControl, Dag, DagAbility, Edit, Release, User};
//! use rolecall::workspace::Workspace;
//!
//! let dag = |id: &str, file: &str| Edit::AddDag {
//!     dag: Dag::new(id.into(), file.into(), AccessControl::Absent),
//! };
//! let mut ana = User::pre_registered("ana@example.com".into());
//! ana.roles = ["UserNoDags".into(), "finance".into()].into();
//!
//! let workspace = Workspace::new(engine::fresh(Release::V2_11)).edit([
//!     settings::switch(keys::PER_FOLDER, true),
//!     dag("payroll", "finance/payroll.py"),
//!     dag("campaigns", "marketing/campaigns.py"),
//!     Edit::AddUser { user: ana },
//! ])?;
//!
//! let engine = Engine::new(workspace.draft().environment.clone());
//! let view = engine.view(&Who::person("ana@example.com"));
//! assert_eq!(view.on("payroll").of(DagAbility::Trigger), Verdict::Allow);
//! assert_eq!(view.on("campaigns").of(DagAbility::List), Verdict::Deny);
//! # Ok::<(), rolecall::engine::Refusal>(())
//! ```

pub mod catalog;
pub mod change;
pub mod check;
pub mod engine;
pub mod export;
pub mod import;
pub mod model;
pub mod present;
pub mod python;
pub mod review;
pub mod text;
pub mod workspace;
