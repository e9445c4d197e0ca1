// A webhook's receiver that answers at once, in a process of its own. It tells its parent how many events it has had,
// and when it first hears of a critical review.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const delayMs = Number(process.argv[2]);
let count = 0;

const server = createServer(async (request, response) => {
  if ((await text(request)).includes('"priority":"critical"')) process.send("critical");
  count++;
  if (delayMs) await sleep(delayMs);
  response.end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
process.send(`http://127.0.0.1:${server.address().port}`);
process.on("message", () => process.send(count));
process.on("disconnect", () => process.exit());
