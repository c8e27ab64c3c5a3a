//! The parts of an environment: which are there, and how to get the others.

use crate::catalog::Commands;
use crate::import::{ImportReport, Kind, is_placeholder, script::word};
use crate::model::{AccessControl, Address, Basis, Environment, Member, Scope};
use crate::text::{
    label::{Label, Tone},
    words::{count, number, some_of},
};

const READ: Label = Label::new(Tone::Good, "Read", "It is in these files.");
const KNOWN: Label = Label::new(Tone::Good, "Known", "The workspace has it.");
const KEPT: Label =
    Label::new(Tone::Neutral, "Kept", "The files do not have it, so it stays as it was.");
const PARTLY: Label = Label::new(Tone::Warn, "Partly", "Some of it is assumed or unknown.");
const MISSING: Label = Label::new(Tone::Warn, "Missing", "It is assumed or unknown.");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub title: &'static str,
    pub status: Label,
    /// What is there, or what its absence means.
    pub detail: String,
    /// The files that gave it.
    pub files: String,
    /// What to run for the rest of it. Empty when nothing is missing.
    pub command: String,
}

/// How much of a part an environment has, in words, and what gets the rest.
enum Extent {
    Whole(String),
    Some(String, String),
    None(&'static str, String),
}

/// With a report, it tells what these files gave from what was there before.
pub fn checklist(environment: &Environment, report: Option<&ImportReport>) -> Vec<Item> {
    let gcloud = Gcloud::new(&environment.address);
    let parts: [(_, &[Kind], _); 9] = [
        (
            "Version and settings",
            &[Kind::Description, Kind::RoleBindings],
            Some(settings(environment, &gcloud)),
        ),
        ("People", &[Kind::People], Some(people(environment, &gcloud))),
        ("Roles", &[Kind::Roles], Some(roles(environment, &gcloud))),
        (
            "DAGs",
            &[Kind::DagList, Kind::DagFolder, Kind::BucketListing],
            Some(dags(environment, &gcloud)),
        ),
        ("DAG source", &[Kind::DagFolder], Some(source(environment, &gcloud))),
        (
            "Project IAM",
            &[Kind::ProjectPolicy, Kind::AncestorPolicies],
            Some(project(environment, &gcloud)),
        ),
        ("Bucket IAM", &[Kind::BucketPolicy], Some(bucket(environment, &gcloud))),
        (
            "Groups and custom IAM roles",
            &[Kind::Group, Kind::CustomIamRole],
            definitions(environment),
        ),
        ("Activity", &[Kind::Activity], activity(environment)),
    ];
    let items = parts.into_iter().filter_map(|(title, kinds, extent)| {
        let understood = report.iter().flat_map(|report| &report.understood);
        let mut files: Vec<&str> = understood
            .filter(|read| kinds.contains(&read.kind))
            .map(|read| short(&read.file))
            .collect();
        files.dedup();
        let whole = match report {
            Some(_) if !files.is_empty() => READ,
            Some(report) if !report.has(Kind::Workspace) => KEPT,
            _ => KNOWN,
        };
        let (status, detail, command) = match extent? {
            Extent::Whole(detail) => (whole, detail, String::new()),
            Extent::Some(detail, command) => (PARTLY, detail, command),
            Extent::None(detail, command) => (MISSING, detail.to_owned(), command),
        };
        Some(Item { title, status, detail, files: some_of(files.iter(), 3), command })
    });
    items.collect()
}

/// The last part of a path, which for a folder ends in `/`.
fn short(path: &str) -> &str {
    let start = path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
    path.get(start..).unwrap_or(path)
}

struct Gcloud {
    /// The environment with its flags.
    place: String,
    project: String,
    bucket: String,
}

impl Gcloud {
    fn new(address: &Address) -> Self {
        let (name, location) =
            (word(&address.name, "ENVIRONMENT"), word(&address.location, "LOCATION"));
        let project = word(&address.project, "PROJECT");
        let place = format!("{name} --location={location} --project={project}");
        Self { place, project, bucket: word(&address.bucket, "BUCKET") }
    }

    fn list(&self, environment: &Environment, what: &str, flags: &str) -> String {
        let command = format!("gcloud composer environments run {} {what} list", self.place);
        // `-o json` came with the commands that assign roles.
        let has_json = Commands::of(environment.airflow).assigns_roles;
        if has_json { format!("{command} -- {flags}-o json") } else { command }
    }
}

fn settings(environment: &Environment, gcloud: &Gcloud) -> Extent {
    if crate::import::settings_are_assumed(environment) {
        let command = format!("gcloud composer environments describe {}", gcloud.place);
        return Extent::None("The version and Composer's default settings are assumed.", command);
    }
    let bindings = match environment.role_bindings.len() {
        0 => String::new(),
        bindings => format!(", {}", count(bindings, "role binding")),
    };
    let overrides = match environment.overrides.len() {
        0 => "no override that bears on access".to_owned(),
        overrides => count(overrides, "override"),
    };
    Extent::Whole(format!("Airflow {}, {overrides}{bindings}", environment.airflow))
}

fn people(environment: &Environment, gcloud: &Gcloud) -> Extent {
    match environment.users.len() {
        0 => Extent::None(
            "Nobody is known to have signed in.",
            gcloud.list(environment, "users", ""),
        ),
        people => Extent::Whole(count(people, "person")),
    }
}

fn roles(environment: &Environment, gcloud: &Gcloud) -> Extent {
    let with = |basis| environment.roles.iter().filter(|role| role.basis == basis).count();
    let (known, assumed, unknown) =
        (with(Basis::Known), with(Basis::Assumed), with(Basis::Unknown));
    // Older versions have no command that lists permissions.
    let can_list = Commands::of(environment.airflow).edits_permissions;
    let command = if can_list { gcloud.list(environment, "roles", "-p ") } else { String::new() };
    if assumed + unknown == 0 {
        return Extent::Whole(format!("{}, with their stored grants", count(known, "role")));
    }
    if known + unknown == 0 {
        return Extent::None(
            "Roles are taken to be as a sync leaves them, with no grant made by hand.",
            command,
        );
    }
    let counts = [(known, "exported"), (assumed, "assumed"), (unknown, "known by name only")];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(roles, _)| *roles > 0)
        .map(|(roles, how)| format!("{} {how}", number(*roles)))
        .collect();
    Extent::Some(counts.join(", "), command)
}

fn dags(environment: &Environment, gcloud: &Gcloud) -> Extent {
    let (dags, command) =
        (count(environment.dags.len(), "DAG"), gcloud.list(environment, "dags", ""));
    match environment.unnamed_dags.len() {
        0 if environment.dags.is_empty() => Extent::None("No DAG is known.", command),
        0 => Extent::Whole(dags),
        places => Extent::Some(
            format!("{dags}, and {} whose ids are not known", count(places, "place")),
            command,
        ),
    }
}

fn source(environment: &Environment, gcloud: &Gcloud) -> Extent {
    let unread =
        environment.dags.iter().filter(|dag| dag.access_control == AccessControl::NotRead).count();
    let read = environment.dags.iter().filter(|dag| dag.access_control.is_read()).count();
    let command = format!("gcloud storage cp --recursive gs://{}/dags .", gcloud.bucket);
    let detail =
        format!("access_control of {} of {}", number(read), count(environment.dags.len(), "DAG"));
    match unread {
        _ if unread == environment.dags.len() => {
            Extent::None("What each access_control says is unknown.", command)
        }
        0 if read == environment.dags.len() => {
            Extent::Whole(format!("access_control of {}", count(read, "DAG")))
        }
        0 => Extent::Some(detail, String::new()),
        _ => Extent::Some(detail, command),
    }
}

fn grants(environment: &Environment, on_bucket: bool) -> String {
    let bindings = environment.iam.bindings.iter();
    count(bindings.filter(|binding| (binding.scope == Scope::Bucket) == on_bucket).count(), "grant")
}

fn project(environment: &Environment, gcloud: &Gcloud) -> Extent {
    let command = format!("gcloud projects get-ancestors-iam-policy {}", gcloud.project);
    let grants = grants(environment, false);
    match (environment.iam.project_known, environment.iam.ancestors_known) {
        (false, _) => Extent::None("Everyone listed is taken to pass IAM.", command),
        (true, false) => Extent::Some(format!("{grants}; inherited ones are unknown"), command),
        (true, true) => Extent::Whole(format!("{grants}, inherited ones included")),
    }
}

fn bucket(environment: &Environment, gcloud: &Gcloud) -> Extent {
    if environment.iam.bucket_known {
        return Extent::Whole(grants(environment, true));
    }
    let command = format!("gcloud storage buckets get-iam-policy gs://{}", gcloud.bucket);
    Extent::None("Who can write DAG files is not fully known.", command)
}

/// It is listed only once there is some, as no answer about access needs it.
fn activity(environment: &Environment) -> Option<Extent> {
    let usage = &environment.usage;
    let mut known = Vec::new();
    if let Some(period) = usage.period() {
        known.push(format!("What {} did, {period}", count(usage.uses.len(), "person")));
    }
    if !usage.logins.is_empty() {
        known.push(format!("Last sign-in of {}", count(usage.logins.len(), "person")));
    }
    if known.is_empty() { None } else { Some(Extent::Whole(known.join(". "))) }
}

/// Missing where no binding names a group or a custom role.
fn definitions(environment: &Environment) -> Option<Extent> {
    let iam = &environment.iam;
    let bound = environment.role_bindings.iter().flat_map(|binding| &binding.members);
    let members = iam
        .bindings
        .iter()
        .map(|binding| &binding.member)
        .chain(bound)
        .chain(iam.groups.values().flatten());
    // A group that was listed only in part, or without types, needs listing again.
    let unsettled = iam.groups.iter().filter(|(_, members)| members.iter().any(is_placeholder));
    let unlisted = members.filter_map(|member| match member.member() {
        Member::Group(group) if !iam.groups.contains_key(&*group.to_ascii_lowercase()) => {
            Some(group)
        }
        _ => None,
    });
    let roles = iam.bindings.iter().map(|binding| &binding.role);
    let undefined = roles
        .filter(|role| role.is_custom() && !iam.custom_roles.contains_key(*role))
        .map(|role| &**role);
    let mut seen = rustc_hash::FxHashSet::default();
    let missing: Vec<&str> = unlisted
        .chain(unsettled.map(|(group, _)| &**group))
        .chain(undefined)
        .filter(|name| seen.insert(*name))
        .collect();
    let Some(first) = missing.first() else {
        let known = format!(
            "{}, {}",
            count(iam.groups.len(), "group"),
            count(iam.custom_roles.len(), "custom role")
        );
        let is_empty = iam.groups.is_empty() && iam.custom_roles.is_empty();
        return if is_empty { None } else { Some(Extent::Whole(known)) };
    };
    let command = match first.split('/').collect::<Vec<_>>()[..] {
        [kind, parent, "roles", name] => {
            format!(
                "gcloud iam roles describe {} --{}={}",
                word(name, ""),
                kind.trim_end_matches('s'),
                word(parent, "")
            )
        }
        [group] => format!(
            "gcloud identity groups memberships list --view=full --group-email={}",
            word(group, "")
        ),
        _ => String::new(),
    };
    Some(Extent::Some(format!("Unknown: {}", some_of(missing.iter(), 3)), command))
}
