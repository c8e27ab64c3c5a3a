//! The engine by itself, built as the page is, for `peers.mjs` to time beside other engines.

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
