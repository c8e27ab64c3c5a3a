// What every browser test shares. Import `test` and `expect` from here.
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export { expect };

export const test = base.extend({
  // Console errors that a test causes on purpose: push a pattern for each.
  // oxlint-disable-next-line no-empty-pattern
  expectedErrors: ({}, use) => use([]),

  // Fails the test on any other error, and on any request to another origin, which it also blocks.
  watchdog: [
    async ({ context, baseURL, expectedErrors }, use) => {
      const errors = [];
      const strays = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(String(error.error())));
      await context.route(
        (url) => url.origin !== new URL(baseURL).origin,
        (route) => {
          strays.push(route.request().url());
          return route.abort();
        },
      );
      await use();
      expect(errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)))).toEqual([]);
      expect(strays).toEqual([]);
    },
    { auto: true },
  ],
});

/** The path of a file below `tests/imports`. */
export const sample = (path) => fileURLToPath(new URL(`../imports/${path}`, import.meta.url));

/** A new copy of the example's workspace. */
export const example = () => JSON.parse(readFileSync(new URL("../../src/bin/web/assets/example.json", import.meta.url)));

/** A new copy of the large example's workspace. */
export const company = () => JSON.parse(readFileSync(new URL("../../src/bin/web/assets/company.json", import.meta.url)));

/** Opens a screen, such as `people?q=ana`: on the example, or on the given workspace. */
export async function open(page, screen = "", workspace = undefined) {
  if (workspace) {
    await page.context().route("**/given.json", (route) => route.fulfill({ json: workspace }));
  }
  await page.goto(`${workspace ? "?open=given.json" : "./"}#/${screen}`);
  await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
}

/** Goes to a screen by its name in the navigation. */
export function goTo(page, name) {
  return page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }).click();
}

/** Types into a picker, and takes the best match. */
export async function pick(scope, label, text) {
  const picker = scope.getByRole("combobox", { name: label });
  await picker.fill(text);
  await picker.press("Enter");
}

/** Waits until a reload would lose nothing. */
export function saved(page) {
  return expect(page.getByText("Saved in this browser")).toBeAttached();
}

/** The text of the file that `action` downloads. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFileSync(await download.path(), "utf8");
}

/** Runs axe on the page as it stands, in both themes. */
export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // The legacy mode spares a second page for each run, and there are no frames to reach.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
    expect(found).toEqual([]);
  }
}
