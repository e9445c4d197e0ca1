import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const run = (program, ...args) => execFileSync(program, args, { stdio: "pipe" });

/** Hard links where it can. A symbolic link would lead back to the checkout, and so to the packages of the build. */
function placePackage(from, to) {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) {
      // The lock file lists the packages inside a package by themselves.
      if (entry.name !== "node_modules") placePackage(source, target);
      continue;
    }
    try {
      linkSync(source, target);
    } catch {
      copyFileSync(source, target);
    }
  }
}

/**
 * Unpacks the file that `npm pack` makes into a read-only folder, with the lock file's packages for production alone.
 * They come from the checkout, since npm takes most of a minute to fetch and unpack them.
 */
export function installPacked(folder) {
  run("npm", "pack", "--pack-destination", folder);
  run("tar", "-xzf", join(folder, readdirSync(folder)[0]), "-C", folder, "--strip-components=1");
  run("chmod", "-R", "a+rX", folder);
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  for (const [path, { dev, devOptional }] of Object.entries(packages))
    if (path && !dev && !devOptional && existsSync(path)) placePackage(path, join(folder, path));
  // Not the linked files, which are the checkout's too.
  run("find", folder, "(", "-type", "d", "-o", "-type", "f", "-links", "1", ")", "-exec", "chmod", "a-w", "{}", "+");
}

export function removePacked(folder) {
  run("find", folder, "-type", "d", "-exec", "chmod", "u+w", "{}", "+");
  rmSync(folder, { recursive: true });
}
