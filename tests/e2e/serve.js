// Serves dist/ on the given port, below /some/folder.
import express from "express";
import { fileURLToPath } from "node:url";

const site = fileURLToPath(new URL("../../dist", import.meta.url));
express().use("/some/folder", express.static(site)).listen(Number(process.argv[2]), "127.0.0.1");
