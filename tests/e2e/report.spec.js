// From an import to the overview and the report, through a filled-in workbook, to a plan.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readFileSync } from "node:fs";
import { company, downloaded, expect, expectAccessible, goTo, open, sample, test } from "./fixtures.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Writes a decision for the first person of the first team, and gives the workbook and their address. */
function fillIn(bytes, decision) {
  const parts = unzipSync(bytes);
  const sheet = strFromU8(parts["xl/worksheets/sheet2.xml"]);
  const texts = [...strFromU8(parts["xl/sharedStrings.xml"]).matchAll(/<t[^>]*>([^<]*)<\/t>/g)];
  const [, email] = texts[sheet.match(/<c r="A2"[^>]*><v>(\d+)/)[1]];
  const cell = `<c r="H2" t="inlineStr"><is><t>${decision}</t></is></c>`;
  parts["xl/worksheets/sheet2.xml"] = strToU8(sheet.replace(/<c r="H2"[^>]*\/>/, cell));
  return { email, file: { name: "filled.xlsx", mimeType: "application/zip", buffer: Buffer.from(zipSync(parts)) } };
}

test("an import is reviewed, and what the workbook revokes becomes a plan", async ({ page }) => {
  await open(page, "import");
  await page.getByLabel("Choose files").setInputFiles(sample("collected/whole.zip"));
  await page.getByRole("region", { name: "Preview" }).getByRole("button", { name: "Import", exact: true }).click();
  await goTo(page, "Access review");
  const report = await downloaded(page, () => press(page, "Download the report"));
  expect(report).toMatch(/<td>users\.json<\/td>\s*<td>[0-9a-f]{32}<\/td>/);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download the workbook")]);
  const workbook = readFileSync(await download.path());
  await page.getByLabel("Open filled-in workbooks").setInputFiles(fillIn(workbook, "perhaps").file);
  await expect(page.getByRole("alert")).toContainText('row 2 says "perhaps"');
  const { email, file } = fillIn(workbook, "Revoke");
  await page.getByLabel("Open filled-in workbooks").setInputFiles(file);
  await expect(page.getByRole("listitem").filter({ hasText: `${email} loses` }).first()).toContainText("In the draft");
  await expectAccessible(page);
  expect(await downloaded(page, () => press(page, "Download the report"))).toContain("Still held");

  await page.getByRole("link", { name: "Review the plan" }).click();
  await expect(page.getByRole("group", { name: "Command", exact: true }).filter({ hasText: email }).first()).toBeVisible();
});

test("the overview of a company leads with who is privileged, and fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, "overview", company());
  await expect(page.getByRole("link", { name: /^270 can read connections/ })).toContainText("So can anyone new");
  await expect(page.getByRole("img", { name: /Admins: 6, Others who can trigger: 264/ })).toHaveCount(8);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
});

test("the first visit leads to the company, whose figures lead to those whom they count", async ({ page }) => {
  await open(page);
  await page.getByRole("link", { name: "a company of 300" }).click();
  await page.getByRole("link", { name: /^6 can manage users or roles.*9 more could grant it to themselves/ }).click();
  await expect(page.getByText("15 people can manage users.")).toBeVisible();
});
