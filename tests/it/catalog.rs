//! The compiled-in facts about each version.

use crate::build::{environment, per_folder};
use rolecall::catalog::{Catalog, predefined_iam_role};
use rolecall::engine::Settings;
use rolecall::model::*;
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn every_catalog_has_every_ability_and_a_menu_bar() {
    for release in Release::ALL {
        let catalog = Catalog::of(release);
        let since = |first: Release, count: usize| if release >= first { 0 } else { count };
        // Airflow 3 brought backfills and required actions, 2.9 events, and 3.3 assets' state.
        assert_eq!(catalog.dag_abilities.len(), DagAbility::ALL.len() - since(Release::V3_1, 2));
        let lacking = since(Release::V2_9, 1) + since(Release::V3_3, 1);
        assert_eq!(catalog.features.len() - catalog.menus().count(), Ability::ALL.len() - lacking);
        assert!(catalog.menus().any(|menu| &*menu.label == "Connections"), "{release}");
        assert_eq!(catalog.dag_rights & DagRights::FOLDER, DagRights::FOLDER, "{release}");
    }
}

#[test]
fn default_roles_equal_those_of_a_separate_installation() {
    type Roles = BTreeMap<RoleName, BTreeSet<Permission>>;
    let measured: BTreeMap<Release, Roles> =
        serde_json::from_str(include_str!("../airflow/default_roles.json")).unwrap();
    assert_eq!(measured.len(), 8);
    for (release, expected) in measured {
        let roles = Catalog::of(release).roles.iter().cloned();
        let ours: Roles = roles.map(|role| (role.name, role.permissions)).collect();
        assert_eq!(ours, expected, "{release}");
    }
}

#[test]
fn airflow_2_1_has_five_roles_and_81_permissions() {
    let catalog = Catalog::of(Release::V2_1);
    let sizes: Vec<_> =
        catalog.roles.iter().map(|role| (&*role.name, role.permissions.len())).collect();
    assert_eq!(sizes, [("Admin", 81), ("Op", 54), ("Public", 0), ("User", 34), ("Viewer", 26)]);
    let held: BTreeSet<_> = catalog.roles.iter().flat_map(|role| &role.permissions).collect();
    assert_eq!(catalog.assignable().collect::<BTreeSet<_>>(), held);
    assert_eq!(held.len(), 81);
}

#[test]
fn an_unrecorded_minor_version_is_named_and_never_mapped() {
    for text in ["1.9.0", "2.0.2", "2.2.5", "2.8.4", "2.12", "3.0.6", "3.5.0", "4.1.0"] {
        assert_eq!(text.parse::<Version>().unwrap().release(), None, "{text}");
        let error = text.parse::<Release>().unwrap_err();
        assert!(error.contains(text) && error.contains("2.11"), "{error}");
    }
}

#[test]
fn a_patch_release_has_its_minors_catalog_and_its_own_composer_layer() {
    let cases = [
        ("1.10.9", Release::V1_10, None),
        ("1.10.10", Release::V1_10, Some("NoDags")),
        ("2.1.2", Release::V2_1, Some("NoDags")),
        ("2.1.4", Release::V2_1, Some("UserNoDags")),
        ("2.10.2", Release::V2_10, Some("UserNoDags")),
        ("2.11.1", Release::V2_11, Some("UserNoDags")),
        ("3.1.0", Release::V3_1, None),
        ("3.1.7", Release::V3_1, Some("UserNoDags")),
        ("3.1", Release::V3_1, Some("UserNoDags")),
    ];
    for (version, release, no_dags_role) in cases {
        let environment = environment(version, [per_folder(true), crate::composer::rbac()]);
        assert_eq!(Settings::of(&environment).catalog.release, release);
        let added = environment.roles.iter().find(|role| role.name.ends_with("NoDags"));
        assert_eq!(added.map(|role| &*role.name), no_dags_role, "{version}");
    }
}

#[test]
fn predefined_iam_roles_hold_what_google_gives_them() {
    // One column for each of IamPermission::ALL.
    let cases = [
        ("owner", "xxxxxxx..x"),
        ("editor", "xxxxxxx..x"),
        ("viewer", "x..xx.x..."),
        ("composer.admin", "xxxxxxx..."),
        ("composer.environmentAndStorageObjectAdmin", "xxxxxxxxx."),
        ("composer.environmentAndStorageObjectViewer", "x..xxxx.x."),
        ("composer.user", "x..xxxx..."),
        ("composer.viewer", "x..xx.x..."),
        ("composer.worker", "x......xxx"),
        ("iam.supportUser", "x..xx.x.x."),
        ("iam.securityReviewer", "...x......"),
        ("storage.objectAdmin", ".......xx."),
        ("storage.legacyBucketOwner", ".......x.."),
        ("storage.objectViewer", "........x."),
        ("storage.editor", ".........."),
        ("container.developer", ".........x"),
        ("container.viewer", ".........."),
        ("bigquery.admin", ".........."),
    ];
    for (role, expected) in cases {
        let held = predefined_iam_role(&format!("roles/{role}")).unwrap();
        let marks = IamPermission::ALL.map(|each| if held.contains(&each) { 'x' } else { '.' });
        assert_eq!(String::from_iter(marks), expected, "{role}");
    }
}

#[test]
fn an_iam_role_outside_the_data_is_not_taken_to_be_empty() {
    for role in [
        "roles/admin",
        "roles/reader",
        "roles/composer.futureRole",
        "roles/storage.futureRole",
        "roles/viewer_withcond_2b17cc25d2cd9e2c54d8",
        "projects/demo/roles/custom",
    ] {
        assert_eq!(predefined_iam_role(role), None, "{role}");
    }
}

#[test]
fn an_event_of_the_log_stands_for_the_abilities_whose_routes_write_it() {
    let cases: [(&str, &[&str]); 7] = [
        ("trigger", &["trigger"]),
        ("ui.post_dag_run", &["trigger"]),
        ("trigger_dag_run", &["trigger"]),
        ("patch_dag_run", &["mark"]),
        ("variable.edit", &["edit_variables"]),
        ("create_asset_event", &["post_events", "trigger"]),
        ("cli_dags_list", &[]),
    ];
    for (event, expected) in cases {
        let effects = rolecall::catalog::abilities_of_event(event).iter();
        assert_eq!(Vec::from_iter(effects.map(|effect| effect.id())), expected, "{event}");
    }
}
