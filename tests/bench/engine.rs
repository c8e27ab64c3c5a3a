//! The engine by itself, built as the page is, for `peers.mjs` and `policy.mjs` to time.

use rolecall::change::policy::{Compiled, compile};
use rolecall::engine::{DagAccess, Engine, Verdict, Who};
use rolecall::model::{DagAbility, Environment};
use rolecall::workspace::Workspace;
use std::hint::black_box;
use wasm_bindgen::prelude::*;

fn can_view(access: DagAccess) -> bool {
    access.of(DagAbility::View) == Verdict::Allow
}

#[wasm_bindgen]
pub struct Parsed(Environment);

#[wasm_bindgen]
impl Parsed {
    #[wasm_bindgen(constructor)]
    pub fn new(workspace: &str) -> Result<Parsed, JsError> {
        Ok(Self(Workspace::from_json(workspace)?.draft().environment.clone()))
    }
}

#[wasm_bindgen]
pub struct Indexed(Engine);

#[wasm_bindgen]
impl Indexed {
    #[wasm_bindgen(constructor)]
    pub fn new(parsed: &Parsed) -> Indexed {
        Self(Engine::new(parsed.0.clone()))
    }

    /// The ids of the DAGs that one person can view.
    pub fn dags_of(&self, email: &str) -> Vec<String> {
        let positions = self.0.view(&Who::person(email)).dags(can_view);
        let dags = positions.iter().filter_map(|&at| self.0.environment().dags.at(at as usize));
        dags.map(|dag| dag.id.to_string()).collect()
    }

    /// Makes each person their own list of DAGs, and gives the lists' total length.
    pub fn list_everyone(&self) -> usize {
        let list = |cohort| self.0.cohort_view(cohort).dags(can_view);
        let copies = self.0.cohorts().iter().map(|cohort| {
            let dags = list(cohort);
            cohort.members.iter().map(|_| black_box(dags.clone()).len()).sum::<usize>()
        });
        copies.sum()
    }
}

/// A workspace that holds a policy, with the engine that the page has for its draft.
#[wasm_bindgen]
pub struct Governed {
    workspace: Workspace,
    engine: Engine,
    compiled: Compiled,
}

#[wasm_bindgen]
impl Governed {
    #[wasm_bindgen(constructor)]
    pub fn new(workspace: &str) -> Result<Governed, JsError> {
        let workspace = Workspace::from_json(workspace)?;
        let engine = Engine::new(workspace.draft().environment.clone());
        Ok(Self { workspace, engine, compiled: Compiled::default() })
    }

    pub fn compile(&mut self) -> Result<(), JsError> {
        let policy = self.workspace.policy().ok_or_else(|| JsError::new("it has no policy"))?;
        self.compiled = compile(policy, &self.engine, "2027-01-04".parse()?)
            .map_err(|mistakes| JsError::new(&format!("{mistakes:?}")))?;
        Ok(())
    }

    /// Gives the number of edits.
    pub fn draft(&self) -> Result<usize, JsError> {
        Ok(self.workspace.edit(self.compiled.edits())?.edits().len())
    }
}
