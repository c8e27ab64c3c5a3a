//! One file for each kind of finding.

mod access_control_ignored;
mod admin_in_effect;
mod copied_from_user;
mod custom_roles_follow_user;
mod dead_role_binding;
mod deleted_user_returns;
mod dormant_privileged;
mod duplicate_dag_id;
mod folder_case;
mod folder_named_like_built_in;
mod folder_too_long;
mod global_role;
mod grant_not_stored;
mod grant_will_be_wiped;
mod group_as_user;
mod hidden_import_errors;
mod iam_detour;
mod invalid_access_control;
mod locked_out;
mod missing_registration_role;
mod newcomers_see_all;
mod no_admin;
mod no_base_role;
mod no_dag_lists_all_tasks;
mod not_scoped;
mod orphan_grant;
mod other_routes_unmeasured;
mod record_without_iam;
mod restricts_nobody;
mod roles_off;
mod slow_parsing;
mod stale_grant;
mod starts_through_assets;
mod top_level_dag;
mod unknown_role;
mod version_too_old;
mod widely_held;

use super::Kind;

/// In the order in which findings of one severity are listed.
pub static KINDS: &[&Kind] = &[
    &roles_off::KIND,
    &newcomers_see_all::KIND,
    &missing_registration_role::KIND,
    &no_admin::KIND,
    &admin_in_effect::KIND,
    &locked_out::KIND,
    &group_as_user::KIND,
    &deleted_user_returns::KIND,
    &no_base_role::KIND,
    &widely_held::KIND,
    &global_role::KIND,
    &dormant_privileged::KIND,
    &record_without_iam::KIND,
    &starts_through_assets::KIND,
    &no_dag_lists_all_tasks::KIND,
    &folder_named_like_built_in::KIND,
    &folder_too_long::KIND,
    &folder_case::KIND,
    &top_level_dag::KIND,
    &duplicate_dag_id::KIND,
    &unknown_role::KIND,
    &invalid_access_control::KIND,
    &copied_from_user::KIND,
    &restricts_nobody::KIND,
    &access_control_ignored::KIND,
    &grant_not_stored::KIND,
    &grant_will_be_wiped::KIND,
    &stale_grant::KIND,
    &orphan_grant::KIND,
    &iam_detour::KIND,
    &dead_role_binding::KIND,
    &not_scoped::KIND,
    &custom_roles_follow_user::KIND,
    &hidden_import_errors::KIND,
    &other_routes_unmeasured::KIND,
    &version_too_old::KIND,
    &slow_parsing::KIND,
];
