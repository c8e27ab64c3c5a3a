// The worker's script: loads the files that the page hands over, and runs one job on them.
// protocol.rs has the messages.
/* global wasm_bindgen */
importScripts("./worker.js");

// Files are loaded side by side, but only so many bytes at once.
const MOST_BYTES = 64e6;
// Each read costs the browser more than a small file's bytes do.
const FILES_PER_READ = 25;

const nextMessage = () => new Promise((resolve) => addEventListener("message", ({ data }) => resolve(data), { once: true }));

async function loadOne(task, [path, blob]) {
  const buffer = await blob.arrayBuffer().catch((error) => task.unreadable(path, error.message));
  if (buffer) task.add(path, new Uint8Array(buffer));
}

async function loadJoined(task, files) {
  const blobs = files.map(([, blob]) => blob);
  const size = blobs.reduce((sum, blob) => sum + blob.size, 0);
  const buffer = await new Blob(blobs).arrayBuffer().catch(() => undefined);
  // A file is gone or has changed, and only reading each tells which.
  if (buffer?.byteLength !== size) return Promise.all(files.map((file) => loadOne(task, file)));
  let start = 0;
  for (const [path, blob] of files) {
    task.add(path, new Uint8Array(buffer, start, blob.size));
    start += blob.size;
  }
}

function loadSideBySide(task, files) {
  const loading = [];
  for (let first = 0; first < files.length; first += FILES_PER_READ) {
    loading.push(loadJoined(task, files.slice(first, first + FILES_PER_READ)));
  }
  return Promise.all(loading);
}

async function load(task, files) {
  let waiting = [];
  let bytes = 0;
  for (const [path, blob] of files) {
    if (!task.admits(path, blob.size)) continue;
    bytes += blob.size;
    if (bytes > MOST_BYTES) {
      await loadSideBySide(task, waiting);
      waiting = [];
      bytes = blob.size;
    }
    waiting.push([path, blob]);
  }
  await loadSideBySide(task, waiting);
}

async function run(job) {
  await wasm_bindgen({ module_or_path: "./worker_bg.wasm" });
  const task = wasm_bindgen.Task.start(job, (reply) => postMessage(reply));
  if (!task) return;

  const nextBatch = () => {
    task.ask_for_files();
    return nextMessage();
  };
  let files = await nextBatch();
  while (files.length > 0) {
    // The page prepares the next batch while this one loads.
    [files] = await Promise.all([nextBatch(), load(task, files)]);
  }
  task.finish();
}

// The page hears of an error, but never of a rejected promise.
nextMessage().then(run).catch(reportError);
