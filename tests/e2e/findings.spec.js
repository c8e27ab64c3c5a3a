import { downloaded, example, expect, expectAccessible, goTo, open, pick, saved, test } from "./fixtures.js";

const panel = (page) => page.getByRole("complementary");
const tab = (page, name) => page.getByRole("navigation", { name: "Findings" }).getByRole("link", { name }).click();
const count = (page) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name: "Findings" });

/** Composer as it comes: no overrides, no custom role, and everyone who signed in is Op. */
function everyoneIsOp() {
  const { rolecall, current } = example();
  const users = current.users.filter((user) => ["ana", "elena", "omar", "sam"].includes(user.email.split("@")[0]));
  const dags = current.dags.filter((dag) => /^(finance|marketing)\//.test(dag.file));
  return {
    rolecall,
    current: {
      ...current,
      overrides: {},
      roles: current.roles.filter((role) => ["Admin", "Op", "Public", "User", "Viewer"].includes(role.name)),
      users: users.map((user) => ({ ...user, roles: ["Op"] })),
      dags: dags.map((dag) => ({ ...dag, access_control: "absent" })),
      grants: [],
    },
  };
}

test("isolating teams takes an all-Op environment to no errors and an exported plan", async ({ page }) => {
  await open(page, "findings", everyoneIsOp());
  await expect(page.getByText(/^3 errors/)).toBeVisible();
  await expect(page.getByRole("link", { name: "Nobody is Admin" })).toBeVisible();

  await goTo(page, "Recipes");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Isolate teams by folder" }).click();
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("alert")).toHaveText("Choose at least one admin");
  await page.getByLabel("Admins").fill("omar@example.com");
  await expect(page.getByLabel("Teams")).toHaveValue("finance: \nmarketing: \n");
  await page.getByLabel("Teams").fill("finance: ana@example.com\nmarketing: elena@example.com");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText("In no team, and so left without a folder: sam@example.com.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add to the draft" }).click();

  await expect(page.getByText(/^0 errors.*3 of 3 expectations hold/)).toBeVisible();
  await tab(page, "Expectations");
  await expect(page.getByRole("list", { name: "Expectations" }).getByText("Holds")).toHaveCount(3);

  await goTo(page, "Changes");
  const script = await downloaded(page, () => page.getByRole("button", { name: "Download" }).first().click());
  expect(script).toContain("webserver-rbac_autoregister_per_folder_roles=True");
  expect(script).toContain("api-composer_auth_user_registration_role=UserNoDags");
  expect(script).toContain("ana@example.com");
});

test("a fix is previewed, applied and undone", async ({ page }) => {
  await open(page, "findings");
  await expect(count(page)).toContainText("6 failing");
  await page.getByRole("link", { name: "hugo@example.com holds marketing but no base role" }).click();
  await expect(panel(page).getByText("hugo@example.com can now view and trigger 7 DAGs in marketing")).toBeVisible();
  await expect(panel(page).getByText("Give its members a base role too.")).toBeVisible();
  await expectAccessible(page);
  await panel(page).getByRole("button", { name: "Apply" }).click();
  await expect(panel(page)).toBeHidden();
  await expect(count(page)).toContainText("5 failing");
  await page.keyboard.press("Control+z");
  await expect(count(page)).toContainText("6 failing");
});

test("findings are accepted with a reason, which a reload keeps", async ({ page }) => {
  await open(page, "findings");
  await page.getByRole("link", { name: "A DAG belongs to no team" }).click();
  await panel(page).getByRole("button", { name: "Accept with a reason" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Accept" }).click();
  await expect(dialog.getByRole("alert")).toContainText("Give a reason");
  await dialog.getByLabel("Reason").fill("For admins only");
  await dialog.getByRole("button", { name: "Accept" }).click();
  await expect(page.getByText(/6 warnings .*; 2 accepted/)).toBeVisible();

  await saved(page);
  await page.reload();
  await page.getByRole("button", { name: "Accepted" }).click();
  await page.getByRole("link", { name: "salary_benchmark is in" }).click();
  await expect(panel(page).getByText("Accepted: For admins only")).toBeVisible();
  await panel(page).getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByText(/7 warnings .*; 1 accepted/)).toBeVisible();
});

test("a pinned denial breaks when its smallest fix is applied", async ({ page }) => {
  await open(page, "view-as?person=elena@example.com&dag=fx_rates&can=view");
  await panel(page).getByRole("button", { name: "Pin as an expectation" }).click();
  await expect(panel(page).getByRole("button", { name: "Unpin" })).toBeVisible();
  const offer = panel(page).getByRole("group", { name: "Give elena@example.com the role finance" });
  await expect(offer).toContainText("can now view and trigger 8 DAGs in finance");
  await expectAccessible(page);
  await offer.getByRole("button", { name: "Review" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Apply" }).click();
  await expect(panel(page).getByText("finance has can_read on DAG:fx_rates").last()).toBeVisible();
  await expect(panel(page).getByRole("group", { name: "Take finance from elena@example.com" })).toBeVisible();

  await goTo(page, "Findings");
  await page.getByRole("link", { name: "See why" }).click();
  const row = page.getByRole("listitem").filter({ hasText: "elena@example.com cannot view fx_rates" });
  await expect(row).toContainText("Broken");
  await row.getByRole("link", { name: "elena@example.com can view fx_rates" }).click();
  await expect(panel(page)).toHaveAccessibleName("Why");
});

test("an expectation is put together, checked and removed", async ({ page }) => {
  await open(page, "findings?tab=expectations");
  await page.getByRole("button", { name: "Add an expectation" }).click();
  const dialog = page.getByRole("dialog");
  await pick(dialog, "Who", "members of analytics");
  await dialog.getByLabel("Claim").selectOption("None of them can");
  await dialog.getByLabel("Do what").selectOption("trigger");
  await pick(dialog, "On which DAGs", "dags/platform");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  const row = page.getByRole("listitem").filter({ hasText: "Members of analytics cannot trigger any DAG in platform" });
  await expect(row).toContainText("Holds");
  await expectAccessible(page);
  await row.getByRole("button", { name: "Remove" }).click();
  await expect(row).toBeHidden();
});

test("an audit log comes back with people in place of ids", async ({ page }) => {
  const ana = example().current.users.find((user) => user.email === "ana@example.com");
  await open(page, "findings?tab=audit");
  await page.getByLabel("Ids or rows").fill(`trigger,<b>,${ana.username}\npaused,accounts.google.com:7`);
  await expect(page.getByText("1 of 2 ids resolved")).toBeVisible();
  await expect(page.locator(".code-block pre")).toHaveText("trigger,<b>,ana@example.com\npaused,accounts.google.com:7 (unknown)");
  await expectAccessible(page);
});
