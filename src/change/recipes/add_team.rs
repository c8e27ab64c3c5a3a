use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::change::dags::move_to;
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagScope, Edit};

pub static RECIPE: Recipe = Recipe {
    id: "add-team",
    title: "Add a team",
    lead: "Give a new team its role and its folder, before or after its first DAG.",
    fields,
    write,
};

fn fields(engine: &Engine) -> Vec<Field> {
    let fields = [
        Field::new("team", "Name", Input::Line).hint("Of the folder, and so of the role."),
        Field::people("members", "Members"),
        Field::new("dags", "DAGs to move into its folder", Input::Many(Options::Dags)),
    ];
    fields.into_iter().chain(Field::let_in(engine)).collect()
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    let base = engine.base_role().filter(|_| engine.settings().per_folder.is_some());
    let base = base.ok_or("per-folder roles are off: start with \"Isolate teams by folder\"")?;
    let team = answers.team(engine, "team")?;
    if team.contains('/') {
        return Err("a team's folder is directly below dags/, so its name has no slash".into());
    }
    let mut steps =
        Steps { edits: vec![Edit::CreateRole { role: team.clone() }], ..Steps::default() };
    steps.enrol(engine, answers, &answers.people(engine, "members")?, &[base, &team]);
    let dags = answers.dags(engine, "dags")?.into_iter().filter(|dag| dag.folder() != Some(&team));
    let dags: Vec<_> = dags.map(|dag| dag.id.clone()).collect();
    steps.edits.extend(move_to(engine.environment(), &dags, &team)?.edits);
    steps.notes.push(format!("The team gets every DAG that is uploaded to dags/{team}."));
    let folder = DagScope::Folder((*team).into());
    steps.aim(vec![Audience::Role(team)], Claim::Can, DagAbility::Trigger, folder);
    Ok(steps)
}
