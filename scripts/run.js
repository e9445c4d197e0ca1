import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the project's folder and says whether it succeeded. A signal to this script ends both. */
export async function succeeds(program, args, { env, ...options } = {}) {
  const child = spawn(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
    ...options,
  });
  let interrupted = false;
  const forward = (signal) => {
    interrupted = true;
    child.kill(signal);
  };
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [code] = await once(child, "exit").catch(() => [1]);
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (interrupted) process.exit(130);
  return code === 0;
}

/** Like `succeeds`, but a failure ends this script with a line that names the step. Returns the seconds that it took. */
export async function step(name, program, args, options) {
  console.error(`\n> ${name}`);
  const started = Date.now();
  if (await succeeds(program, args, options)) return Math.round((Date.now() - started) / 1000);
  console.error(`\n${name} failed.`);
  process.exit(1);
}
