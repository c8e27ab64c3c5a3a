// Writes the exports of a made-up company, from which `make example` imports the large example.
// It has 300 people in 12 nested groups, nearly all of them Op, and 250 DAGs in one repository.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dagFiles } from "./dags.mjs";

const [out] = process.argv.slice(2);
const COLLECTED = Date.parse("2027-01-04T08:00:00Z");
const DAY = 86_400_000;

/** Each team's people and DAGs, and the group that its own group is in. */
const TEAMS = {
  finance: { people: 42, dags: 46, within: "business" },
  risk: { people: 24, dags: 22, within: "business" },
  marketing: { people: 48, dags: 38, within: "business" },
  sales: { people: 36, dags: 20, within: "business" },
  logistics: { people: 40, dags: 34, within: "business" },
  ml: { people: 46, dags: 44, within: "engineering" },
  analytics: { people: 38, dags: 30, within: "engineering" },
  platform: { people: 14, dags: 16, within: "engineering" },
  audit: { people: 12, dags: 0, within: "airflow-users" },
};
const FIRST = "Ana Ben Chen Dara Elena Femi Gus Hana Ivan Jo Kofi Lena Mateo Nia Omar Priya Quinn Rosa Sam Tariq Uma Viktor Wen Yara Zoe".split(" ");
const LAST = "Silva Okafor Wang Novak Haddad Berg Sato Moreau Patel Kim Costa Meyer".split(" ");

let state = 20_270_104;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const oneOf = (items) => items[below(items.length)];

function write(path, content) {
  mkdirSync(dirname(join(out, path)), { recursive: true });
  writeFileSync(join(out, path), typeof content === "string" ? content : JSON.stringify(content));
}

function hire() {
  const names = FIRST.flatMap((first) => LAST.map((last) => [first, last]));
  return Object.entries(TEAMS).flatMap(([team, { people }]) =>
    Array.from({ length: people }, (_, place) => {
      const [[first, last]] = names.splice(below(names.length), 1);
      const isAdmin = team === "platform" ? place < 5 : team === "ml" && place === 0;
      const isViewer = team === "audit" || (team === "sales" && place < 10);
      const role = isAdmin ? "Admin" : isViewer ? "Viewer" : "Op";
      // The last of each team has left the company, and still has a record.
      const hasLeft = place === people - 1 && team !== "audit";
      const daysAway = hasLeft || place % 11 === 4 ? 100 + below(300) : below(20);
      const subject = `accounts.google.com:1${String(below(1e9)).padStart(10, "0")}${String(below(1e9)).padStart(10, "0")}`;
      return { first, last, team, role, hasLeft, daysAway, subject, email: `${first}.${last}@example.com`.toLowerCase() };
    }),
  );
}

const member = (id, type) => ({ preferredMemberKey: { id }, type });

function writeGroups(people) {
  const groups = { "airflow-users": ["business", "engineering"], business: [], engineering: [] };
  for (const [team, { within }] of Object.entries(TEAMS)) {
    groups[within].push(team);
    const members = people.filter((person) => person.team === team && !person.hasLeft);
    write(`${team}@example.com.json`, members.map(({ email }) => member(email, "USER")));
  }
  for (const [group, inner] of Object.entries(groups)) {
    write(`${group}@example.com.json`, inner.map((name) => member(`${name}@example.com`, "GROUP")));
  }
  const bindings = [
    { role: "roles/composer.user", members: ["group:airflow-users@example.com"] },
    { role: "roles/composer.admin", members: ["group:platform@example.com"] },
  ];
  write("iam-project.json", { bindings, etag: "x", version: 1 });
  write("iam-ancestors.json", [{ id: "example-company", type: "project", policy: { bindings } }]);
  const writers = ["serviceAccount:deploy@example-company.iam.gserviceaccount.com"];
  write("iam-bucket.json", { kind: "storage#policy", bindings: [{ role: "roles/storage.objectAdmin", members: writers }] });
}

function writeRoles() {
  const { roles } = JSON.parse(readFileSync(new URL("../../src/catalog/recorded/2.11.json", import.meta.url)));
  const rows = Object.entries(roles).flatMap(([name, held]) =>
    Object.entries(held).map(([resource, actions]) => ({ name, resource, action: actions.join(",") })),
  );
  write("permissions.json", rows);
  write("roles.json", Object.keys(roles).map((name) => ({ name })));
}

/** Sixty days of work: mostly on a person's own team's DAGs, and now and then on a neighbour's. */
function events(people, dags) {
  const neighbours = { risk: "finance", analytics: "marketing", sales: "marketing", ml: "analytics" };
  const rows = [];
  people.forEach(({ team, role, daysAway, subject }, place) => {
    const helps = place % 6 === 0 && neighbours[team];
    const theirs = dags.filter((dag) => dag.team === team);
    const others = dags.filter((dag) => dag.team === helps).slice(0, 3);
    for (let left = role === "Viewer" || daysAway > 60 ? 0 : below(12); left > 0; left--) {
      const { id } = oneOf(helps && below(3) === 0 ? others : theirs);
      const when = new Date(COLLECTED - (daysAway + below(60 - daysAway)) * DAY - below(DAY)).toISOString();
      const event = oneOf(["trigger", "trigger", "clear", "clear", "paused", "dagrun_success"]);
      rows.push({ event_log_id: rows.length + 1, when, event, dag_id: id, owner: subject });
    }
  });
  return { event_logs: rows, total_entries: rows.length };
}

rmSync(out, { recursive: true, force: true });
const people = hire();
const { dags, files } = dagFiles(TEAMS, below);
write("collected.txt", `Rolecall collected this at ${new Date(COLLECTED).toISOString().replace(".000", "")}\n`);
write("environment.json", {
  name: "projects/example-company/locations/europe-west1/environments/company-prod",
  config: { dagGcsPrefix: "gs://example-company-prod/dags", softwareConfig: { imageVersion: "composer-3-airflow-2.11.1-build.9" } },
});
write("users.json", {
  users: people.map(({ first, last, email, subject, role, daysAway }) => ({
    username: subject,
    email,
    first_name: first,
    last_name: last,
    active: true,
    last_login: new Date(COLLECTED - daysAway * DAY).toISOString(),
    roles: [{ name: role }],
  })),
  total_entries: people.length,
});
write("dags.json", dags.map(({ id, file }) => ({ dag_id: id, fileloc: `/home/airflow/gcs/dags/${file}` })));
write("event-log.json", events(people, dags));
writeGroups(people);
writeRoles();
Object.entries(files).forEach(([path, text]) => write(path, text));
