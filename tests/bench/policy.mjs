// Times a policy of 1,000 teams over 10,000 people in Chromium: compiling it, and drafting its edits.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SCRATCH, changed, estate, writeWorkspace } from "./estate.mjs";
import { median, printTable, withPage } from "./harness.mjs";

const RUNS = 5;

const company = estate("teams", 10_000);
const intended = company.users.map(({ email, roles }) => ({ email, roles: ["UserNoDags", ...roles.slice(1)] }));

/** Saves a workspace of these users, with the groups and the policy that lead to the intended ones. */
function governed(name, users) {
  const path = join(SCRATCH, writeWorkspace(name, { ...company, users }));
  const workspace = JSON.parse(readFileSync(path, "utf8"));
  const groups = Object.fromEntries(company.teams.map((team) => [`${team}@example.com`, []]));
  for (const { email, roles } of intended) {
    for (const team of roles.slice(1)) groups[`${team}@example.com`].push(`user:${email}`);
  }
  workspace.current.iam.groups = groups;
  workspace.policy = {
    admins: [`user:${intended[0].email}`],
    teams: Object.fromEntries(company.teams.map((team) => [team, { members: [`group:${team}@example.com`] }])),
  };
  writeFileSync(path, JSON.stringify(workspace));
  return `${name}.json`;
}

/** Runs in the page. */
async function play(workspace) {
  const { default: start, Governed } = await import("/engine/bench.js");
  await start();
  const subject = new Governed(await (await fetch(workspace)).text());
  const started = performance.now();
  subject.compile();
  const compiled = performance.now();
  const edits = subject.draft();
  return { Edits: edits, Compile: compiled - started, Draft: performance.now() - compiled };
}

async function measure(page, workspace) {
  const results = [];
  while (results.length < RUNS) {
    await page.goto("blank.html");
    results.push(await page.evaluate(play, workspace));
  }
  assert.ok(results[0].Edits > 0);
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((each) => each[key]))]));
}

const movers = governed("policy-movers", changed({ ...company, users: intended }).users);
const allOp = governed(
  "policy-all-op",
  intended.map(({ email }) => ({ email, roles: ["Op"] })),
);
writeFileSync(join(SCRATCH, "blank.html"), "<!doctype html>");
await withPage(async (page) => {
  printTable("A policy, in milliseconds", [
    ["20 movers", await measure(page, movers)],
    ["Everyone is Op", await measure(page, allOp)],
  ]);
});
