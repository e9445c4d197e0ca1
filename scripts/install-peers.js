import { installApart } from "./install.js";

await installApart("bench/peers");
