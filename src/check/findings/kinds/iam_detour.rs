use crate::change::{iam, people::ENTRY_ROLE};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Opening, Verdict, Who};
use crate::model::{Binding, Detour, Member, MemberId, Role, Scope};
use crate::text::words::{list, some_of};
use rustc_hash::FxHashSet;

pub static KIND: Kind = Kind {
    id: "iam-detour",
    severity: Severity::Warning,
    title: "IAM leads around Airflow's roles",
    help: &[
        "Whoever writes to the bucket can upload a DAG that changes any role. Whoever updates the \
         environment can change its overrides, and Airflow's command line ignores roles. Whoever \
         reads the bucket reads every DAG's source.",
        "Keep these for admins and the deploying service account. Admins and Composer's own \
         service accounts are not reported. Other service accounts, and reading alone, are only \
         notes.",
    ],
    needs_roles: true,
    find,
};

/// The roles that the environment itself runs with.
const COMPOSERS_OWN: [&str; 3] =
    ["roles/composer.worker", "roles/composer.serviceAgent", "roles/composer.ServiceAgentV2Ext"];

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let cohorts = scene
        .survey
        .holders(Role::ADMIN)
        .filter(|cohort| cohort.holds(Role::ADMIN) == Verdict::Allow);
    let emails = cohorts.flat_map(|cohort| &cohort.people).filter_map(Who::email);
    let admins: FxHashSet<_> = emails.map(|email| email.to_lowercase()).collect();
    let bindings = scene.environment.iam.bindings.iter().filter(|binding| !is_googles(binding));
    let about = |binding| {
        let mut opening = scene.engine.opening(binding);
        opening.people.retain(|who| !admins.contains(&who.id().to_lowercase()));
        // Reading matters only where teams are kept from each other's DAGs.
        let only_reads = opening.detours == [Detour::ReadBucket];
        let matters = !only_reads || scene.settings.per_folder.is_some();
        (matters && (opening.reaches_others || !opening.people.is_empty()))
            .then(|| about(binding, opening, only_reads))
    };
    bindings.filter_map(about).collect()
}

fn is_googles(binding: &Binding) -> bool {
    let is_agent = binding.role.to_lowercase().ends_with("serviceagent")
        || COMPOSERS_OWN.contains(&&*binding.role)
        || binding.member.ends_with("@cloudservices.gserviceaccount.com");
    binding.member.starts_with("serviceAccount:") && is_agent
}

fn about(binding: &Binding, opening: Opening, only_reads: bool) -> Finding {
    let Binding { scope, role, member, .. } = binding;
    let is_person = matches!(member.member(), Member::Person(_));
    let is_robot = |who: &Who| {
        who.id().ends_with(".gserviceaccount.com") || MemberId::is_workload_pool(who.id())
    };
    let only_robots = !opening.reaches_others && opening.people.iter().all(is_robot);
    let who = match (some_of(opening.people.iter(), 2), opening.reaches_others) {
        (people, _) if is_person => people,
        (people, false) => format!("{people}, through {member},"),
        (_, true) => member.to_string(),
    };
    let deeds = list(opening.detours.iter().map(|detour| detour.verb()), "and");
    let condition = if binding.condition.is_some() { ", under a condition" } else { "" };
    let message = format!("{who} can {deeds}: {role} on the {}{condition}.", scope.name());
    let mut edits = Vec::new();
    // Any other role, or a group's, may be needed for more than this environment.
    let is_composers = *scope == Scope::Project && role.starts_with("roles/composer.");
    if is_person
        && !only_robots
        && (is_composers || *scope == Scope::Bucket)
        && let Some(removal) = iam::unbind(binding)
    {
        edits = removal.edits;
        if is_composers {
            let entry = Binding { role: ENTRY_ROLE.into(), ..binding.clone() };
            edits.extend(iam::bind(entry).edits);
        }
    }
    let label = if is_composers {
        format!("Replace it with {ENTRY_ROLE}")
    } else {
        "Remove the binding".to_owned()
    };
    let title = binding.condition.as_ref().map(|condition| format!(":{}", condition.title));
    KIND.about(
        format_args!("{}:{role}:{member}{}", scope.name(), title.unwrap_or_default()),
        message,
    )
    .lowered_if(only_reads || only_robots, Severity::Note)
    .affecting(opening.people)
    .with_cases()
    .on_every_dag()
    .fixed_by(label, edits)
}
