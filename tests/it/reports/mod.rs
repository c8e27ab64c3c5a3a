//! What Airflow's admins have reported going wrong, and what Rolecall shows them instead.
//!
//! `#N` is an issue of apache/airflow. The names are invented.

mod grants;
mod plans;
mod roles;
mod sign_in;

use crate::findings::engine;
use rolecall::engine::{Question, Verdict, Who};
use rolecall::model::DagAbility;
use rolecall::present::why::{Check, Why};
use rolecall::workspace::Workspace;

fn asks(ability: DagAbility, dag: &str) -> Question {
    Question::Dag(ability, dag.into())
}

fn checks(workspace: &Workspace, who: &Who, question: &Question) -> Vec<Check> {
    let gates = Why::new(&engine(workspace), who, question).gates;
    gates.into_iter().flat_map(|gate| gate.checks).collect()
}

/// What the Why panel marks as not met.
fn missing(workspace: &Workspace, who: &Who, question: &Question) -> Vec<String> {
    let checks = checks(workspace, who, question).into_iter();
    checks.filter(|check| check.verdict == Verdict::Deny).map(|check| check.title).collect()
}
