//! What the Roles screen lists, and warns of.

use super::{engine, example};
use crate::build::*;
use rolecall::engine::Engine;
use rolecall::model::*;
use rolecall::present::{people::Filter, roles};
use rolecall::text::query::Query;

#[test]
fn a_roles_count_is_its_list_of_members() {
    let engine = engine(&example());
    let roles = roles::list(&engine, &Query::default());
    assert!(roles.contains(&("finance".into(), 5)));
    for (role, members) in roles {
        assert_eq!(
            Filter { role: role.to_string(), ..Filter::default() }.people(&engine).len(),
            members
        );
    }
}

#[test]
fn the_grid_offers_every_permission_of_every_version() {
    for release in Release::ALL {
        let engine = Engine::new(rolecall::engine::fresh(release));
        let grid = roles::Grid::new(&engine, "Public", &Query::default(), false);
        let mut offered: Vec<_> = grid
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().flatten().chain(&row.others))
            .collect();
        offered.sort();
        assert_eq!(offered, engine.catalog().assignable().collect::<Vec<_>>(), "{release}");
    }
}

#[test]
fn deleting_the_newcomers_role_has_a_warning() {
    let rest = setting("api-composer_auth_user_registration_role", "guests");
    let engine = Engine::new(environment("2.11.2", [role("guests"), role("other"), rest]));
    assert!(roles::deletion_warning(&engine, "guests").unwrap().contains("nobody new can sign in"));
    assert_eq!(roles::deletion_warning(&engine, "other"), None);
}
