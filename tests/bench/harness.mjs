// What the benchmarks share: a local site, Chromium, and the tables that they print.
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import config from "../e2e/playwright.config.js";
import { ROOT, SCRATCH } from "./estate.mjs";

const fromBrowserTests = createRequire(join(ROOT, "tests/e2e/"));
const express = fromBrowserTests("express");
const { chromium } = fromBrowserTests("@playwright/test");

/** Serves the release build and the scratch folder to a new Chromium for as long as `work` runs. */
export async function withPage(work) {
  // An isolated page has a finer clock.
  const isolated = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  const site = express()
    .use((_, response, next) => response.set(isolated) && next())
    .use(express.static(join(ROOT, "dist")), express.static(SCRATCH))
    .listen(0, "127.0.0.1");
  await once(site, "listening");
  const browser = await chromium.launch(config.use.launchOptions);
  try {
    const baseURL = `http://127.0.0.1:${site.address().port}/`;
    return await work(await browser.newPage({ baseURL, viewport: config.use.viewport }), browser);
  } finally {
    await browser.close();
    site.close();
  }
}

/**
 * From a click to the first paint at which the watched text has changed and nothing is still being
 * worked out. With `hash`, the page goes there in the same moment.
 */
export function timedClick(target, watched, hash = undefined) {
  return target.evaluate(async (element, [selector, next]) => {
    const text = () => document.querySelector(selector)?.textContent;
    const isBusy = () => /Checking…|Trying changes…/.test(document.querySelector(".screen").textContent);
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await new Promise((idle) => setTimeout(idle, 700));
    await painted();
    const [before, start] = [text(), performance.now()];
    element.click();
    if (next) location.hash = next;
    do {
      await painted();
      if (performance.now() - start > 60_000) throw new Error(`${selector} has not changed`);
    } while (text() === before || isBusy());
    return performance.now() - start;
  }, [watched, hash]);
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: value < 100 ? 2 : 3 });

/** Prints Markdown. Each column is a heading and an object of values by row. */
export function printTable(title, columns) {
  const rows = [...new Set(columns.flatMap(([, values]) => Object.keys(values)))];
  const cell = (value) => (typeof value === "number" ? figure(value) : (value ?? ""));
  const lines = [
    [title, ...columns.map(([heading]) => heading)],
    ["---", ...columns.map(() => "--:")],
    ...rows.map((row) => [row, ...columns.map(([, values]) => cell(values[row]))]),
  ];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
