import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject, onTestFailed, onTestFinished } from "vitest";
import { PROMPT, scriptedModel } from "./model.mjs";

/**
 * Starts a real host with the shipped set-up, a home folder of its own and none of this process's environment.
 * `ended` gives the files that its tools left in the project, and what the model has heard.
 */
export async function startHost(host, turns, { folder, env, subagentTurns, files, hasBank = false, change }) {
  const model = await scriptedModel(turns, subagentTurns);
  const home = mkdtempSync(join(folder, "home-"));
  const project = join(home, "project");
  const shipped = readFileSync(join(import.meta.dirname, "../../examples/hooks", host.setUp), "utf8");
  const setUp = change ? change(shipped) : shipped;
  mkdirSync(project);
  for (const [name, text] of Object.entries({ ...host.files(setUp, { url: model.url, hasBank }), ...files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const installed = inject("installed");
  const child = spawn(process.execPath, [join(installed, host.program), ...host.args(PROMPT, { hasBank })], {
    cwd: project,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      PATH: [join(installed, ".bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
      HOME: home,
      TMPDIR: mkdtempSync(join(folder, "tmp-")),
      HTTP_PROXY: model.url,
      HTTPS_PROXY: model.url,
      NO_PROXY: "127.0.0.1,localhost",
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
      ...host.env(model.url),
      ...env,
    },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  onTestFailed(() => console.error(output));
  onTestFinished(() => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    model.close();
  });
  const ended = once(child, "close").then(() => ({ left: readdirSync(project).sort(), ...model.heard }));
  return { project, ended };
}
