use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::change::fixes::{base_permissions, widened};
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagRight, DagRights, DagScope, Edit};

pub static RECIPE: Recipe = Recipe {
    id: "assign-dags",
    title: "Assign DAGs to a role without folders",
    lead: "Make a role for some DAGs wherever they are, and name it in their access_control.",
    fields,
    write,
};

fn fields(engine: &Engine) -> Vec<Field> {
    let fields = [
        Field::new("role", "Role", Input::Line).hint("A new one, or one that exists."),
        Field::new("dags", "DAGs", Input::Many(Options::Dags)),
        Field::people("members", "Members to add"),
        Field::new("edits", "They may also trigger, pause and clear these DAGs", Input::Switch),
    ];
    fields.into_iter().chain(Field::let_in(engine)).collect()
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    let role = answers.team(engine, "role")?;
    answers.required("dags", "at least one DAG")?;
    let (rights, ability) = match answers.is_yes("edits") {
        true => (DagRights::FOLDER, DagAbility::Trigger),
        false => (DagRight::Read.into(), DagAbility::View),
    };
    let mut steps =
        Steps { edits: vec![Edit::CreateRole { role: role.clone() }], ..Steps::default() };
    for dag in answers.dags(engine, "dags")? {
        let edits = widened(engine, dag, &[(&role, rights)]);
        if edits.is_empty() {
            return Err(format!(
                "the access_control of {} is not known or has no effect, and a sync may wipe a grant made by hand: import its source, or fill it in on the DAGs screen",
                dag.id
            ));
        }
        steps.edits.extend(edits);
        steps.aim(
            vec![Audience::Role(role.clone())],
            Claim::Can,
            ability,
            DagScope::Dag(dag.id.clone()),
        );
    }
    let base = engine.base_role();
    if base.is_none() {
        steps.edits.extend(base_permissions(engine, &role));
        steps.notes.push(format!(
            "{role} also gets the permissions of User that open no DAG, since it has no base role."
        ));
    }
    let roles: Vec<&str> = base.into_iter().chain([&*role]).collect();
    steps.enrol(engine, answers, &answers.people(engine, "members")?, &roles);
    Ok(steps)
}
