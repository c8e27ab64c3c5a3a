use crate::build::*;
use crate::findings::{all, engine, finding, fixed, plain};
use rolecall::change::fixes::Impact;
use rolecall::engine::Verdict::Allow;
use rolecall::model::{
    DagRight::{CreateRuns, Edit as EditDag, Read},
    *,
};
use rolecall::workspace::Workspace;

fn rights(workspace: &Workspace, role: &str) -> DagRights {
    workspace.draft().environment.grants_on(&"load".into()).of(role).certain
}

fn set(value: AccessControl) -> Edit {
    Edit::AccessControl { dag: "load".into(), value }
}

/// `team` may read `load`, by its `access_control`.
fn shared(version: &str) -> Workspace {
    let read = if version.starts_with("1.") { "can_dag_read" } else { "can_read" };
    plain(version, [role("team"), role("guests"), dag("load.py", map(&[("team", &[read])]))])
}

/// #37249
#[test]
fn can_create_in_access_control_is_invalid_and_the_nested_form_is_offered_where_it_exists() {
    for action in ["can_create", "can_dag_run"] {
        let on =
            |version| shared(version).edit([set(map(&[("team", &["can_edit", action])]))]).unwrap();
        let id = "invalid-access-control:load:team";
        assert!(
            finding(&on("2.11.1"), id)
                .message
                .contains(&format!("{action} is not an action on DAGs"))
        );
        assert_eq!(
            rights(&fixed(&on("2.11.1"), id), "team"),
            DagRights::of(&[EditDag, CreateRuns])
        );
        assert_eq!(rights(&fixed(&on("2.6.3"), id), "team"), EditDag.into());
    }
}

#[test]
fn read_only_access_control_for_op_restricts_nobody() {
    let workspace =
        plain("2.11.1", [dag("load.py", map(&[("Op", &["can_read"])])), user("cy", &["Op"])]);
    assert_eq!(can(workspace.current(), "cy", DagAbility::Trigger, "load"), Allow);
    assert_eq!(
        finding(&workspace, "restricts-nobody:load:Op").message,
        "The access_control of load does not restrict Op: it can edit every DAG."
    );
}

/// #32839
#[test]
fn a_grant_made_in_the_ui_vanishes_at_the_next_sync() {
    let workspace =
        shared("2.11.1").edit([grant("guests", "can_read on DAG:load")]).unwrap().applied();
    let id = "grant-will-be-wiped:load";
    assert_eq!(
        finding(&workspace, id).message,
        "guests will lose a hand-made grant on load when the DAG next changes."
    );

    let change = [set(map(&[("team", &["can_read", "can_edit"])]))];
    let effects = Impact::of(&workspace, &engine(&workspace), &change).unwrap().side_effects;
    assert_eq!(effects[0].details, ["guests: can_read on DAG:load"]);
    assert_eq!(rights(&workspace.edit(change).unwrap(), "guests"), DagRights::NONE);

    let kept = fixed(&workspace, id);
    assert_eq!([rights(&kept, "guests"), rights(&kept, "team")], [Read.into(); 2]);
}

/// #17508
#[test]
fn absent_empty_and_a_map_are_three_cases() {
    for (version, keeps) in [
        ("2.1.0", [true, true, false]),
        ("2.6.3", [false, false, false]),
        ("2.11.1", [true, false, false]),
        ("3.3.1", [true, false, false]),
    ] {
        let values = [AccessControl::Absent, map(&[]), map(&[("guests", &["can_read"])])];
        for (value, keeps) in values.into_iter().zip(keeps) {
            let workspace = shared(version).edit([set(value.clone())]).unwrap();
            let is_reported =
                all(&workspace).iter().any(|each| each.id.starts_with("stale-grant:team"));
            assert_eq!(
                (rights(&workspace, "team") == Read.into(), is_reported),
                (keeps, keeps),
                "{version} {value:?}"
            );
        }
    }
    let emptied = shared("2.1.0").edit([set(map(&[]))]).unwrap();
    assert!(
        finding(&emptied, "stale-grant:team").message.ends_with("revokes nothing in this version.")
    );
    assert_eq!(rights(&fixed(&emptied, "stale-grant:team"), "team"), DagRights::NONE);
}

/// #50906
#[test]
fn a_deleted_dags_grants_stay_until_they_are_cleaned_up() {
    let deleted = shared("3.3.1")
        .edit([dag("other.py", AccessControl::Absent), Edit::RemoveDag { dag: "load".into() }]);
    let deleted = deleted.unwrap().applied();
    let reborn = |workspace: Workspace| {
        rights(&workspace.applied().edit([dag("load.py", AccessControl::Absent)]).unwrap(), "team")
    };
    assert_eq!(
        finding(&deleted, "orphan-grant:load").message,
        "The DAG load is gone, and grants on it are left with team."
    );
    assert_eq!(reborn(fixed(&deleted, "orphan-grant:load")), DagRights::NONE);
    assert_eq!(reborn(deleted), Read.into());
}
