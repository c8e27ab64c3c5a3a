// Trunk's post-build hook: gives a release build a Content-Security-Policy.
// A debug build has none, since live reload needs an inline script and a socket.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

if (process.env.TRUNK_PROFILE === "release") {
  const path = `${process.env.TRUNK_STAGING_DIR}/index.html`;
  const page = readFileSync(path, "utf8");
  const loaders = [...page.matchAll(/<script[^>]*>([^]*?)<\/script>/g)].map(
    ([, code]) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`,
  );
  const policy = [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' ${loaders.join(" ")}`,
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const tag = `<meta http-equiv="Content-Security-Policy" content="${policy}" />`;
  writeFileSync(path, page.replace("<!--csp-->", tag));
}
