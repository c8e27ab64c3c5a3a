use super::field::{Field, Input, Options, with_let_in};
use super::{Answers, Recipe, Steps, steps};
use crate::change::{ChangeError, access_control::widened, roles};
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagRight, DagRights, DagScope};

pub static RECIPE: Recipe = Recipe {
    id: "assign-dags",
    title: "Assign DAGs to a role without folders",
    lead: "Make a role for some DAGs wherever they are, and name it in their access_control.",
    start: |_| Box::new(AssignDags::default()),
};

#[derive(Default)]
struct AssignDags {
    role: String,
    dags: Vec<String>,
    members: String,
    may_edit: bool,
    let_in: bool,
}

impl Answers for AssignDags {
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>> {
        let fields = vec![
            Field::new("Role", Input::Line(&mut self.role)).hint("A new one, or one that exists."),
            Field::new("DAGs", Input::Many(Options::Dags, &mut self.dags)),
            Field::people("Members to add", &mut self.members),
            Field::new(
                "They may also trigger, pause and clear these DAGs",
                Input::Switch(&mut self.may_edit),
            ),
        ];
        with_let_in(engine, fields, &mut self.let_in)
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let role = steps::team_role(engine, &self.role)?;
        if self.dags.is_empty() {
            return Err(ChangeError::Missing("at least one DAG"));
        }
        let (rights, ability) = if self.may_edit {
            (DagRights::FOLDER, DagAbility::Trigger)
        } else {
            (DagRight::Read.into(), DagAbility::View)
        };
        let mut steps = Steps::new(vec![roles::ensure(&role)]);
        for dag in steps::dags(engine, &self.dags)? {
            let edits = widened(engine, dag, &[(&role, rights)]);
            if edits.is_empty() {
                return Err(ChangeError::UnwritableAccessControl(vec![dag.id.clone()]));
            }
            steps.edits.extend(edits);
            let members = vec![Audience::Role(role.clone())];
            steps.aim(members, Claim::Can, ability, DagScope::Dag(dag.id.clone()));
        }
        let mut given = vec![&*role];
        if let Some(base) = engine.base_role() {
            given.push(base);
        } else {
            steps.edits.extend(roles::base_permissions(engine, &role));
            steps.notes.push(format!(
                "{role} also gets the permissions of User that open no DAG, since it has no base role."
            ));
        }
        steps.give_roles(engine, &self.members, &given, self.let_in)?;
        Ok(steps)
    }
}
