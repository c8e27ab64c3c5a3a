// Serves dist/ from a sub-path, as a static host may. The page gains watch.js, and keeps its policy.
import express from "express";
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export async function serve() {
  const page = readFileSync(path("../../dist/index.html"), "utf8");
  assert.match(page, /http-equiv="Content-Security-Policy"/, "dist/ must be a release build");
  const server = express()
    .get("/watch.js", (_, response) => response.type("js").send(readFileSync(path("watch.js"))))
    .get("/some/folder/", (_, response) => response.send(page.replace("<title>", '<script src="/watch.js"></script><title>')))
    .use("/some/folder", express.static(path("../../dist")))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/some/folder/`, close: () => server.close() };
}
