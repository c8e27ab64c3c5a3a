use super::field::{Field, Input, Options, with_let_in};
use super::{Answers, Recipe, Steps, steps};
use crate::change::{ChangeError, dags::move_to, roles};
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagScope};

pub static RECIPE: Recipe = Recipe {
    id: "add-team",
    title: "Add a team",
    lead: "Give a new team its role and its folder, before or after its first DAG.",
    start: |_| Box::new(AddTeam::default()),
};

#[derive(Default)]
struct AddTeam {
    name: String,
    members: String,
    dags: Vec<String>,
    let_in: bool,
}

impl Answers for AddTeam {
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>> {
        let fields = vec![
            Field::new("Name", Input::Line(&mut self.name))
                .hint("Of the folder, and so of the role."),
            Field::people("Members", &mut self.members),
            Field::new("DAGs to move into its folder", Input::Many(Options::Dags, &mut self.dags)),
        ];
        with_let_in(engine, fields, &mut self.let_in)
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let (Some(base), Some(_)) = (engine.base_role(), engine.settings().per_folder) else {
            return Err(ChangeError::PerFolderRolesOff);
        };
        let team = steps::team_role(engine, &self.name)?;
        if team.contains('/') {
            return Err(ChangeError::NestedTeamFolder);
        }
        let mut dags = steps::dags(engine, &self.dags)?;
        dags.retain(|dag| dag.folder() != Some(&team));
        let dags: Vec<_> = dags.iter().map(|dag| dag.id.clone()).collect();

        let mut steps = Steps::new(vec![roles::ensure(&team)]);
        steps.give_roles(engine, &self.members, &[base, &team], self.let_in)?;
        steps.edits.extend(move_to(engine.environment(), &dags, &team)?.edits);
        steps.notes.push(format!("The team gets every DAG that is uploaded to dags/{team}."));
        let folder = DagScope::Folder((*team).into());
        steps.aim(vec![Audience::Role(team)], Claim::Can, DagAbility::Trigger, folder);
        Ok(steps)
    }
}
