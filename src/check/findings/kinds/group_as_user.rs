use crate::change::people;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::Who;
use crate::model::{Account, User};
use crate::text::words::count;

pub static KIND: Kind = Kind {
    id: "group-as-user",
    severity: Severity::Error,
    title: "A group is registered as a user",
    help: &[
        "Airflow registers people, never Google groups. Nobody signs in as the group, so its \
         members do not get this record's roles: each gets the registration role.",
        "Register the members one by one. With the group's members listed in the settings, the \
         fix does that.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let groups = scene.environment.group_names();
    let is_group = |user: &&User| {
        user.account() != Account::SignedIn && {
            let address = user.email.to_lowercase();
            groups.contains(&*address) || address.ends_with("@googlegroups.com")
        }
    };
    scene.environment.users.iter().filter(is_group).map(|user| about(scene, user)).collect()
}

fn about(scene: &Scene<'_>, group: &User) -> Finding {
    let email = &group.email;
    let listed = scene.engine.group_members(email);
    let can_register = listed.unlisted.is_empty() && scene.records_count();
    let members = if can_register { listed.people } else { Default::default() };
    let roles: Vec<&str> = group.roles.iter().map(|role| &**role).collect();
    let mut edits = vec![people::delete_record(group)];
    edits
        .extend(members.iter().flat_map(|member| people::give_roles(scene.engine, member, &roles)));
    let label = match members.len() {
        0 => "Delete the record".to_owned(),
        many => format!("Give its roles to its {}", count(many, "member")),
    };
    KIND.about(email, format!("{email} is a group, so nobody gets the roles of its record."))
        .affecting(members.into_iter().map(Who::Person))
        .fixed_by(label, edits)
}
