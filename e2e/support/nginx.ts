import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../test/server";

/** Stands for the machine's own nginx.conf, with its usual access log and a talkative error log. */
const mainFile = (site) => `
daemon off;
master_process off;
pid nginx.pid;
error_log error.log info;
events {}
http {
  access_log access.log combined;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
  ${site}
}`;

/** Runs `site`, a form of deploy/nginx.conf, on `port` in front of one server. `stop` gives both logs. */
export async function startNginx(folder, site, port, serverUrl) {
  const placed = site
    .replace("listen 80;", `listen 127.0.0.1:${port};`)
    .replace("127.0.0.1:3001", new URL(serverUrl).host)
    .replace(/server 127\.0\.0\.1:3002.*/, "");
  writeFileSync(join(folder, "nginx.conf"), mainFile(placed));
  const child = spawn("nginx", ["-p", `${folder}/`, "-c", "nginx.conf"], { stdio: "inherit" });
  const ended = once(child, "exit");
  await until(() => fetch(`http://127.0.0.1:${port}/api/health`).catch(() => false), "nginx");
  return {
    async stop() {
      child.kill("SIGTERM");
      await ended;
      return ["access.log", "error.log"].map((name) => readFileSync(join(folder, name), "utf8")).join("");
    },
  };
}
