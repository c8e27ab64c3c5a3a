use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::change::fixes::widened;
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagRight, DagScope, RoleName};
use crate::text::words::some_of;

pub static RECIPE: Recipe = Recipe {
    id: "share",
    title: "Give a team read-only access to another's DAGs",
    lead: "Name the team's role in the access_control of each DAG in a folder.",
    fields,
    write,
};

fn fields(_: &Engine) -> Vec<Field> {
    vec![
        Field::new("reader", "Role that may read", Input::One(Options::Roles)),
        Field::new("folder", "Folder to be read", Input::One(Options::Folders)),
    ]
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    let reader = RoleName::from(answers.required("reader", "the role that may read")?);
    let folder = answers.required("folder", "a folder")?;
    match engine.settings().per_folder {
        Some(per_folder) if !per_folder.merges => {
            return Err("before Airflow 2.1.4, a folder's role overrules access_control".into());
        }
        Some(_) if *reader == *folder => return Err("that is the folder's own role".into()),
        _ => {}
    }
    let (mut steps, mut unread) = (Steps::default(), Vec::new());
    for dag in engine.environment().dags.iter().filter(|dag| dag.folder() == Some(folder)) {
        let edits = widened(engine, dag, &[(&reader, DagRight::Read.into())]);
        unread.extend(edits.is_empty().then_some(&dag.id));
        steps.edits.extend(edits);
    }
    if !unread.is_empty() {
        let why = format!("the access_control of {} is not known", some_of(unread.iter(), 3));
        if steps.edits.is_empty() {
            return Err(why + ": import the DAG folder first");
        }
        steps.notes.push(format!("Left out, because {why}."));
    }
    steps.notes.push(format!("A DAG that is added to dags/{folder} later needs the same entry."));
    let (who, dags) = (vec![Audience::Role(reader)], DagScope::Folder(folder.into()));
    steps.aim(who.clone(), Claim::Can, DagAbility::View, dags.clone());
    steps.aim(who, Claim::Cannot, DagAbility::Trigger, dags);
    Ok(steps)
}
