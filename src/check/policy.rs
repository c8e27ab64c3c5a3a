//! What a policy adds to a check: its drift, and its expectations.

use super::{CheckReport, expectations};
use crate::change::policy::{Drift, DriftKind, compile};
use crate::engine::{Engine, Survey};
use crate::import::policy::PolicyFile;
use crate::model::{Date, Mistake};

/// A policy to hold an environment to.
pub struct Intended {
    pub file: PolicyFile,
    /// Missing for a policy that came with the sources.
    pub path: Option<String>,
    pub today: Date,
}

/// How a check went by its policy.
pub struct PolicyReport {
    pub path: Option<String>,
    /// Each fails the check. With its line in the policy's file.
    pub drift: Vec<(Drift, Option<u32>)>,
    /// "2 joiners and 1 leaver"
    pub summary: String,
    pub notes: Vec<String>,
}

impl Intended {
    pub(super) fn judge(
        &self,
        engine: &Engine,
        report: &mut CheckReport,
    ) -> Result<(), Vec<Mistake>> {
        let address = &engine.environment().address;
        let compiled = compile(&self.file.policy, engine, self.today)
            .map_err(|mistakes| self.file.locate(mistakes, address))?;
        // Before the roles and settings are there, they would only repeat that.
        let is_set_up =
            !compiled.drift.iter().any(|it| it.kind == DriftKind::Setup && it.dag.is_none());
        if is_set_up {
            let outcomes = expectations::check_all(&Survey::new(engine), &compiled.expectations);
            report.expectations.extend(compiled.expectations.iter().cloned().zip(outcomes));
        }
        let located = |drift: &Drift| (drift.clone(), self.file.line(&drift.place, address));
        report.policy = Some(PolicyReport {
            path: self.path.clone(),
            drift: compiled.drift.iter().map(located).collect(),
            summary: compiled.summary(),
            notes: compiled.notes,
        });
        Ok(())
    }
}
