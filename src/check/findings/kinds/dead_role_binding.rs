use crate::change::roles;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};

pub static KIND: Kind = Kind {
    id: "dead-role-binding",
    severity: Severity::Warning,
    title: "A role binding may match nobody",
    help: &[
        "Composer skips a role binding whose role does not exist, and does not create the role. \
         It compares addresses in lower case but leaves the binding's members as written, so a \
         member with a capital letter may never match.",
        "With any role binding in place, someone who matches none has no role at all.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for binding in &scene.environment.role_bindings {
        let role = &binding.role;
        if !scene.environment.roles.contains(role) {
            let message = format!("A role binding gives {role}, which does not exist.");
            let create =
                if role.validate().is_ok() { vec![roles::ensure(role)] } else { Vec::new() };
            let label = format!("Create the role {role}");
            findings.push(KIND.about(role, message).fixed_by(label, create));
        }
        let compared = binding
            .members
            .iter()
            .filter(|member| member.starts_with("user:") || member.starts_with("group:"));
        for member in compared.filter(|member| member.contains(char::is_uppercase)) {
            let message = format!(
                "The role binding of {role} may never match {member}: write it in lower case."
            );
            findings.push(KIND.about(format_args!("{role}:{member}"), message));
        }
    }
    findings
}
