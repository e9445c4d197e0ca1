// An install from a git URL runs `prepare` and not `prepack`, so it has to build here. npm also runs `prepare` after
// each install in a clone, the one that a build starts included. There it does nothing: `npm start` builds when it must.
import { realpathSync } from "node:fs";
import { root } from "./run.js";

const project = process.env.npm_config_local_prefix;
if (!project || realpathSync(project) !== realpathSync(root)) await import("./build.js");
