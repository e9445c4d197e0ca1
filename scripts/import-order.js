import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { parseSync } from "oxc-parser";

const isSource = (path) => /\.tsx?$/.test(path) && !/\.test\.tsx?$/.test(path);
const layerOf = (path) => (path.startsWith("app/") ? "app" : posix.dirname(path));
const partOf = (path) => path.split("/", 2).join("/");

function specifiersIn(file, text) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest }) => text.slice(moduleRequest.start + 1, moduleRequest.end - 1)),
  ];
}

/** The project's own modules that a file imports, as paths with no extension. A folder stands for its index. */
function importsOf(root, file, layers) {
  return specifiersIn(file, readFileSync(posix.join(root, file), "utf8"))
    .filter((specifier) => /^(@\/|\.)/.test(specifier))
    .map((specifier) => (specifier[0] === "@" ? specifier.slice(2) : posix.join(posix.dirname(file), specifier)))
    .map((path) => (layers.includes(path) ? `${path}/index` : path));
}

/** One line for each import that goes upward or reaches a private file, and for each file in no listed folder. */
export function importFaults(root, layers, entries) {
  const rank = (path) => layers.indexOf(layerOf(path));
  const faultOf = (file, target) => {
    if (rank(target) < 0) return `${file} imports ${target}, which is in no listed folder.`;
    if (rank(target) > rank(file)) return `${file} imports ${target}, which is above it.`;
    const isPrivate = entries[layerOf(target)]?.includes(posix.basename(target)) === false;
    return isPrivate && partOf(target) !== partOf(file) ? `${file} imports ${target}, which is private.` : [];
  };
  return [...new Set(layers.map((folder) => folder.split("/")[0]))]
    .flatMap((top) => readdirSync(posix.join(root, top), { recursive: true }).map((path) => `${top}/${path}`))
    .filter(isSource)
    .sort()
    .flatMap((file) =>
      rank(file) < 0
        ? `${file} is in no listed folder.`
        : importsOf(root, file, layers).flatMap((target) => faultOf(file, target)),
    );
}
