// Runs the release command line on inputs of two sizes, ten times apart, to show what grows faster than its input.
// Arguments pick the shapes whose names contain them. It needs Linux, with GNU time.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROLECALL, SCRATCH, estate, writeExports } from "./estate.mjs";
import { median, printTable } from "./harness.mjs";

const RUNS = 3;
const MOST_ADDRESS_SPACE = 2e9;
const MOST_SECONDS = 30;
const FOLDER = join(SCRATCH, "growth");
const IMPORTED = join(FOLDER, "imported.json");

const times = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const group = (number) => `group${number}@example.com`;

function write(path, content) {
  const whole = join(FOLDER, path);
  mkdirSync(dirname(whole), { recursive: true });
  writeFileSync(whole, typeof content === "string" ? content : JSON.stringify(content));
  return whole;
}

const exportsOf = (company) => writeExports("growth/exports", company);
const importOf = (source) => ["import", source, "-o", IMPORTED];

/** Imports a company, lets `change` rewrite the saved workspace, and gives its path. */
function workspaceOf(company, change) {
  execFileSync(ROLECALL, importOf(exportsOf(company)), { stdio: "pipe" });
  const workspace = JSON.parse(readFileSync(IMPORTED, "utf8"));
  change(workspace);
  return write("workspace.json", workspace);
}

/** As many folders as people and DAGs. Each person is in one team. */
function oneTeamEach(size) {
  const { users, dags } = estate("teams", size);
  const teams = times(size, (number) => `team_${number}`);
  return {
    teams,
    users: users.map((user, at) => ({ ...user, roles: [at ? "UserNoDags" : "Admin", teams[at]] })),
    dags: dags.map((dag, at) => ({ ...dag, folder: teams[at] })),
  };
}

/** Each person also holds a role that no DAG names. */
function withOwnRoles(size) {
  const company = estate("teams", size);
  return { ...company, users: company.users.map((user, at) => ({ ...user, roles: [...user.roles, `own_${at}`] })) };
}

function deletingRoles(size) {
  const draft = times(size, (number) => ({ delete_role: { role: `own_${number}` } }));
  return workspaceOf(withOwnRoles(size), (workspace) => (workspace.draft = draft));
}

function expectations(size) {
  const company = estate("teams", size);
  const expectation = ({ id, folder }, at) =>
    [
      { who: [{ role: folder }], claim: "can", ability: "trigger", dags: { folder } },
      { who: [{ role: folder }, { role: "Admin" }, { role: "Op" }], claim: "only", ability: "trigger", dags: { dag: id } },
      { who: [{ person: company.users[at].email }], claim: "cannot", ability: "delete", dags: { dag: id } },
      { who: ["someone_new"], claim: "cannot", ability: "view", dags: { folder } },
    ][at % 4];
  return workspaceOf(company, (workspace) => (workspace.expectations = company.dags.map(expectation)));
}

/** A group for each person, which IAM lets in. `inside` gives the numbers of the groups in a group. */
function nestedGroups(size, inside) {
  const company = estate("teams", size);
  const folder = exportsOf(company);
  const membership = (id, type) => ({ preferredMemberKey: { id }, type });
  for (const [at, { email }] of company.users.entries()) {
    const groups = inside(at).filter((number) => number < size);
    const members = [membership(email, "USER"), ...groups.map((number) => membership(group(number), "GROUP"))];
    write(`exports/groups/${group(at)}.json`, members);
  }
  const members = times(size, (number) => `group:${group(number)}`);
  write("exports/iam.json", { bindings: [{ role: "roles/composer.user", members }] });
  return folder;
}

const chain = (size) => nestedGroups(size, (at) => [at + 1]);
const tree = (size) => nestedGroups(size, (at) => times(3, (child) => at * 3 + child + 1));

function bindings(size) {
  const company = estate("teams", size);
  const folder = exportsOf(company);
  const roles = ["roles/composer.user", "roles/composer.admin", "roles/viewer", "roles/storage.objectAdmin"];
  const binding = ({ email }, at) => ({
    role: roles[at % roles.length],
    members: [`user:${email}`, `group:${group(at)}`],
    condition: at % 3 ? undefined : { title: `Ticket ${at}`, expression: "request.time < timestamp('2030-01-01T00:00:00Z')" },
  });
  write("exports/iam.json", { bindings: company.users.map(binding) });
  return folder;
}

/** A team for each person, of whom each is in the wrong one. */
function policyTeams(size) {
  const company = oneTeamEach(size);
  const team = (name, at) => `  ${name}: {members: [${company.users[(at + 1) % size].email}]}`;
  const lines = [`admins: [${company.users[0].email}]`, "teams:", ...company.teams.map(team)];
  return [exportsOf(company), "--policy", write("policy.yaml", lines.join("\n"))];
}

function exceptions(size) {
  const company = estate("teams", size);
  const exception = ({ email }, at) => `  - {who: ${email}, role: Viewer, until: ${at % 2 ? 2020 : 2099}-01-01}`;
  const lines = [`admins: [${company.users[0].email}]`, "exceptions:", ...company.users.map(exception)];
  return [exportsOf(company), "--policy", write("policy.yaml", lines.join("\n"))];
}

/** Each DAG names a role that does not exist, and each person lacks the base role. */
function findings(size) {
  const { users, dags } = estate("teams", size);
  const company = { users: users.map((user) => ({ ...user, roles: user.roles.slice(1) })), dags };
  return workspaceOf(company, ({ current }) => {
    for (const dag of current.dags) dag.access_control = { map: [{ role: `gone_${dag.id}`, actions: { flat: ["can_read"] } }] };
  });
}

function brokenFiles(size) {
  const company = estate("teams", size);
  const folder = exportsOf(company);
  for (const dag of company.dags) write(`exports/dags/${dag.folder}/${dag.id}.py`, "from airflow import DAG\ndag = (\n");
  return folder;
}

/** 1,000 roles. Each person has one in every `sparseness`. */
function tickSheet(size, sparseness) {
  const roles = times(1000, (number) => `team_${number}`);
  const row = (person) => [`person${person}@example.com`, ...roles.map((_, at) => ((at + person) % sparseness ? "" : "x"))];
  return write("people.csv", [["Email", ...roles], ...times(size, row)].join("\n"));
}

function jsonList(megabytes, item) {
  const count = Math.floor((megabytes * 1e6) / (item(1e6).length + 1));
  return write("list.json", `[${times(count, (number) => item(number + 1e6))}]`);
}

const user = (number) => {
  const email = `person${number}@example.com`;
  return JSON.stringify({ id: `${number}`, username: email, email, first_name: "A", last_name: "B", roles: ["Viewer"] });
};

/** `words` writes an input of a size, and gives the command's arguments. `size` is the larger one. */
const SHAPES = [
  { name: "`plan` deletes N roles", words: (size) => ["plan", deletingRoles(size)] },
  { name: "`diff` of the same", words: (size) => ["diff", deletingRoles(size)] },
  { name: "`check`, N expectations", words: (size) => ["check", expectations(size)] },
  { name: "`check`, a chain of N groups", words: (size) => ["check", chain(size)] },
  { name: "`check`, a tree of N groups", words: (size) => ["check", tree(size)] },
  { name: "`policy`, a chain of N groups", words: (size) => ["policy", chain(size)] },
  { name: "`policy`, a tree of N groups", words: (size) => ["policy", tree(size)] },
  { name: "`check`, N folders", words: (size) => ["check", exportsOf(oneTeamEach(size))] },
  { name: "`policy`, N folders", words: (size) => ["policy", exportsOf(oneTeamEach(size))] },
  { name: "`check`, N IAM bindings", words: (size) => ["check", bindings(size)] },
  { name: "`check`, a policy of N teams", words: (size) => ["check", ...policyTeams(size)] },
  { name: "`plan`, a policy of N teams", words: (size) => ["plan", ...policyTeams(size)] },
  { name: "`check`, N exceptions", words: (size) => ["check", ...exceptions(size)] },
  { name: "`check`, N findings", words: (size) => ["check", findings(size)] },
  { name: "`check`, N broken DAG files", words: (size) => ["check", brokenFiles(size)] },
  { name: "`import`, a sheet of N by 1,000, 1% ticked", words: (size) => importOf(tickSheet(size, 100)) },
  { name: "`check`, the same all ticked", words: (size) => ["check", tickSheet(size, 1)] },
  { name: "`check`, N MB of users in JSON", size: 60, words: (size) => ["check", jsonList(size, user)] },
  { name: "Refusing N MB of tiny JSON objects", size: 60, exit: 2, words: (size) => importOf(jsonList(size, () => '{"a":0}')) },
  { name: "Refusing N MB of tiny JSON lists", size: 60, exit: 2, words: (size) => importOf(jsonList(size, () => "[0]")) },
];

/** Processor time, which varies less than the clock's, and peak memory. Nothing, if it ran out of either. */
function run(words, exit) {
  const peak = join(FOLDER, "peak.txt");
  rmSync(IMPORTED, { force: true });
  // GNU time knows the memory, and the shell's own has the finer clock.
  const script = `ulimit -v ${MOST_ADDRESS_SPACE / 1024} -t ${MOST_SECONDS}
    TIMEFORMAT='%3U %3S'
    time command time --quiet --format %M --output "$0" "$@" &>/dev/null`;
  const { status, stderr } = spawnSync("bash", ["-c", script, peak, ROLECALL, ...words], { encoding: "utf8" });
  if (status > 128) return undefined;
  // `check` exits 1 when it finds an error.
  if (status !== exit && status !== 1) throw new Error(`rolecall ${words.join(" ")} exited ${status}`);
  const [userSeconds, systemSeconds] = stderr.split(" ").map(Number);
  const kibibytes = Number(readFileSync(peak, "utf8"));
  return { milliseconds: (userSeconds + systemSeconds) * 1000, megabytes: (kibibytes * 1024) / 1e6 };
}

function measure({ words, exit = 0 }, size) {
  rmSync(FOLDER, { recursive: true, force: true });
  const command = words(size);
  const runs = [];
  while (runs.length < RUNS) {
    const figures = run(command, exit);
    if (!figures) return undefined;
    runs.push(figures);
  }
  return { milliseconds: median(runs.map((it) => it.milliseconds)), megabytes: median(runs.map((it) => it.megabytes)) };
}

const picked = process.argv.slice(2);
const columns = {};
for (const shape of SHAPES.filter(({ name }) => !picked.length || picked.some((word) => name.includes(word)))) {
  const size = shape.size ?? 10_000;
  const [small, large] = [measure(shape, size / 10), measure(shape, size)];
  const row = {
    N: size,
    "ms at N/10": small?.milliseconds,
    "ms at N": large?.milliseconds,
    "Time grows": large?.milliseconds / small?.milliseconds,
    "MB at N/10": small?.megabytes,
    "MB at N": large?.megabytes,
    "Memory grows": large?.megabytes / small?.megabytes,
  };
  for (const [heading, value] of Object.entries(row)) (columns[heading] ??= {})[shape.name] = value || "killed";
}
printTable("Ten times the input", Object.entries(columns));
