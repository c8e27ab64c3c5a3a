// The Teams screen, on the company of 300 in which nearly everyone is Op.
import { readFileSync } from "node:fs";
import { downloaded, expect, expectAccessible, goTo, open, pick, test } from "./fixtures.js";

const company = () => JSON.parse(readFileSync(new URL("../../src/bin/web/assets/company.json", import.meta.url)));
const panel = (page) => page.getByRole("complementary");
const dialog = (page) => page.getByRole("dialog");
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const follow = (scope, name) => scope.getByRole("link", { name, exact: true }).click();
const openFile = (page, text) =>
  page.getByLabel("Open a policy file").setInputFiles({ name: "policy.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });

/** The environment as the next import would find it, once the draft's plan has run. */
function afterThePlan({ current, draft }) {
  const users = new Map(current.users.map((user) => [user.email, user]));
  for (const { override, add_user: added, membership } of draft) {
    if (override) current.overrides[override.key] = override.value;
    if (added) users.set(added.user.email, added.user);
    if (membership) {
      const user = users.get(membership.email);
      user.roles = user.roles.filter((role) => role !== membership.role).concat(membership.held ? [membership.role] : []);
    }
  }
  // Composer creates the folders' roles and the base role.
  const held = new Set([...users.values()].flatMap((user) => user.roles));
  const created = [...held].filter((name) => !current.roles.some((role) => role.name === name));
  return { ...current, users: [...users.values()], roles: [...current.roles, ...created.map((name) => ({ name }))] };
}

test("an all-Op company reaches a short policy, and then follows a joiner, a mover, a leaver and an expiry", async ({ page }) => {
  test.slow();
  await page.clock.setFixedTime(new Date("2027-01-04T12:00:00"));
  await open(page, "teams", company());
  await press(page, "Start from the folders");
  await expect(page.getByRole("row", { name: "finance" })).toContainText(/41\s*46/);
  await follow(page, "Defaults and exceptions");
  await press(page, "Add an exception");
  await dialog(page).getByLabel("Who").fill("ana.sato@example.com");
  await pick(dialog(page), "Role", "Viewer");
  await dialog(page).getByLabel("Last day").fill("2027-03-31");
  await press(dialog(page), "Add");
  await expectAccessible(page);
  await press(page, "Draft the changes");
  await expect(page.getByText("The draft is in step with the policy.")).toBeVisible();
  const yaml = await downloaded(page, () => press(page, "Save the file"));
  expect(yaml.split("\n").length).toBeLessThan(60);

  const saved = JSON.parse(await downloaded(page, () => page.keyboard.press("Control+s")));
  const current = afterThePlan(saved);
  const { groups } = current.iam;
  const [mover, leaver] = groups["sales@example.com"].splice(0, 2);
  groups["risk@example.com"].push(mover, "user:joiner@example.com");
  await page.clock.setFixedTime(new Date("2027-04-01T12:00:00"));
  await page.route("**/later.json", (route) => route.fulfill({ json: { rolecall: saved.rolecall, current } }));
  await page.goto("?open=later.json#/teams?tab=drift");
  await openFile(page, yaml);
  const drift = page.getByRole("list", { name: "Out of step" }).getByRole("listitem");
  for (const [kind, member] of [["Joiner", "user:joiner@"], ["Mover", mover], ["Leaver", leaver], ["Expired", "user:ana.sato@"]]) {
    await expect(drift.filter({ hasText: kind }).filter({ hasText: member.slice("user:".length) })).toHaveCount(1);
  }
  await press(page, "Draft the changes");
  await expect(page.getByText("Nobody is out of step")).toBeVisible();
  await follow(page, "Review the changes");
  await expect(page.getByRole("heading", { name: "Changes", level: 1 })).toBeVisible();
});

test("a team's lists are edited, and a group that is not listed is unknown", async ({ page }) => {
  await open(page, "teams");
  await press(page, "Start from today");
  await expect(page.getByText("is in step with the policy.")).toBeVisible();
  await press(page, "Add a team");
  await pick(dialog(page), "Folder", "sales");
  await dialog(page).getByLabel("Members").fill("Ana Silva <ana@example.com>");
  await press(dialog(page), "Add");
  await expect(panel(page)).toContainText("ana@example.com lacks sales");
  await pick(panel(page), "Add a reader", "group:audit@example.com");
  await expect(panel(page)).toContainText("The members of audit@example.com are not known.");
  await expectAccessible(page);
  await press(panel(page), "Remove ana@example.com");
  await expect(panel(page)).not.toContainText("ana@example.com");
  await press(panel(page), "Remove the team");
  await expect(page.getByText("is in step with the policy.")).toBeVisible();

  await goTo(page, "Recipes");
  await expect(page.getByRole("link", { name: "Offboard someone" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Isolate teams" })).toBeHidden();
});

test("a file with a mistake names its line, and replaces nothing", async ({ page }) => {
  await open(page, "teams");
  await openFile(page, "admins: [omar@example.com]\nteams:\n  finance:\n    membres: [ana@example.com]\n");
  await expect(page.getByRole("alert")).toContainText(/Line 4: .*members/);
  await expect(page.getByRole("button", { name: "Start from today" })).toBeVisible();
});

test("an event log gives the first teams, and People shows groups and when each was last active", async ({ page }) => {
  const workspace = company();
  const ana = workspace.current.users.find(({ email }) => email === "ana.sato@example.com");
  const dag = workspace.current.dags.find(({ file }) => file.startsWith("finance/")).id;
  workspace.current.usage = {
    periods: [{ from: { day: "2026-12-01", second: 0 }, to: { day: "2027-01-04", second: 0 } }],
    uses: { [ana.username]: [{ ability: "trigger", dag, count: 3, last: "2026-12-24" }] },
  };
  await open(page, "teams", workspace);
  await press(page, "Start from the log");
  await expect(page.getByText(/This policy removes \d+% of today's access/)).toBeVisible();
  await expect(page.getByRole("table", { name: "Teams" }).getByRole("link", { name: "finance", exact: true })).toBeVisible();

  await goTo(page, "People");
  await pick(page, "Any group", "finance@example.com");
  await expect(page.getByRole("table", { name: "People" })).toHaveAttribute("aria-rowcount", "42");
  await expect(page.getByRole("row", { name: "ana.sato@" })).toContainText(/finance.*2026-12-24/);
  await expect(page.getByText("in the log of 2026-12-01 to 2027-01-04")).toBeVisible();
});
