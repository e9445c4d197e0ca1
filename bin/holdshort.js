#!/usr/bin/env node
import { existsSync } from "node:fs";
import { requireSupportedNode } from "./supported-node.js";

requireSupportedNode();

const bundle = new URL("../dist/main.js", import.meta.url);
if (!existsSync(bundle)) {
  console.error("Holdshort is not built yet. Run `npm run build` in its folder, or `npm start`.");
  process.exit(1);
}
import(bundle.href);
