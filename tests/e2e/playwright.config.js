import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const port = Number(process.env.E2E_PORT ?? 8931);
// Without either, Playwright uses its own.
const chromium =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

export default defineConfig({
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    // Served from a sub-path, as a static host may.
    baseURL: `http://127.0.0.1:${port}/some/folder/`,
    viewport: { width: 1360, height: 850 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: chromium,
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    },
  },
  webServer: {
    command: `node serve.js ${port}`,
    port,
  },
});
