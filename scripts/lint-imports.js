import { importFaults } from "./import-order.js";
import { ENTRIES, LAYERS } from "./layers.js";
import { root } from "./run.js";

const faults = importFaults(root, LAYERS, ENTRIES);
if (faults.length > 0) {
  console.error(`${faults.join("\n")}\n\nscripts/layers.js gives the order of the folders and their entry files.`);
  process.exit(1);
}
console.log(`Imports go downward through ${LAYERS.length} folders.`);
