//! How stock Airflow differs by release. The recordings check what concerns syncs, but for
//! `fault_stops_other_dags`.

use crate::model::{DagRight, Release};

#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    pub spelling: Spelling,
    /// Whether `access_control` takes `can_dag_read` and `can_dag_edit`.
    pub takes_old_actions: bool,
    /// Whether `access_control` takes the nested form.
    pub takes_nested: bool,
    /// Whether `access_control={}` differs from leaving it out.
    pub empty_is_a_map: bool,
    /// Whether a sync of a DAG without `access_control` strips its grants.
    pub absent_wipes: bool,
    /// Whether unchanged DAGs sync too: on every parse, or in Airflow 1 on every `sync_perm`.
    pub syncs_unchanged_dags: bool,
    /// Whether one DAG's faulty `access_control` stops the sync of the DAGs after it.
    pub fault_stops_other_dags: bool,
    /// Whether a role sync gives built-in roles their removed defaults back.
    pub restores_defaults: bool,
    /// Whether a role sync copies User into custom roles, and not only the right to open the UI.
    pub copies_user_role: bool,
    /// Whether an import error is hidden from those who read no DAG of its file.
    pub scopes_import_errors: bool,
    /// Whether late Composer builds also show an import error to its folder's role.
    pub folder_may_see_import_errors: bool,
    /// Whether the REST API gives every DAG's audit rows to whoever may read audit logs.
    pub api_shares_audit_log: bool,
    /// Whether the REST API gives any DAG's source to whoever may read DAG code.
    pub api_shares_code: bool,
}

impl Behaviour {
    pub fn of(release: Release) -> Self {
        use Release::*;
        Self {
            spelling: if release == V1_10 { Spelling::Bare } else { Spelling::Prefixed },
            takes_old_actions: release < V3_1,
            takes_nested: release >= V2_10,
            empty_is_a_map: release >= V2_7,
            absent_wipes: release == V2_6,
            syncs_unchanged_dags: release == V1_10 || release >= V3_1,
            fault_stops_other_dags: release == V1_10,
            restores_defaults: release != V1_10,
            copies_user_role: release == V1_10,
            scopes_import_errors: release >= V2_6,
            folder_may_see_import_errors: (V2_9..=V2_11).contains(&release),
            api_shares_audit_log: (V2_1..=V2_11).contains(&release),
            api_shares_code: (V2_1..=V2_7).contains(&release),
        }
    }
}

/// How grants on DAGs are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Airflow 1: `can_dag_read` on `payroll` or `all_dags`.
    Bare,
    /// `can_read` on `DAG:payroll` or `DAGs`.
    Prefixed,
}

impl Spelling {
    /// The resource that stands for every DAG.
    pub fn every_dag(self) -> &'static str {
        match self {
            Self::Bare => "all_dags",
            Self::Prefixed => DagRight::DAGS,
        }
    }

    pub fn action(self, right: DagRight) -> &'static str {
        match (self, right) {
            (Self::Bare, DagRight::Read) => "can_dag_read",
            (Self::Bare, DagRight::Edit) => "can_dag_edit",
            _ => right.action(),
        }
    }

    pub fn resource(self, right: DagRight, dag: &str) -> String {
        match self {
            Self::Bare => dag.to_owned(),
            Self::Prefixed if right.is_on_runs() => format!("DAG Run:{dag}"),
            Self::Prefixed => format!("DAG:{dag}"),
        }
    }
}
