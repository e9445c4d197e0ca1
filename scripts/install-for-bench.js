import { installBrowser } from "./browser.js";
import { installApart } from "./install.js";

await installApart("bench/peers");
await installBrowser();
