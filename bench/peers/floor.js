// The floor: three requests and three commits, with no authentication, validation, policy or audit.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import pg from "pg";

const pool = new pg.Pool({ connectionString: process.argv[2], idleTimeoutMillis: 0 });
await pool.query(
  "create table pauses (id bigint generated always as identity primary key, status text not null, body text not null)",
);

const STEPS = {
  post: "insert into pauses (status, body) values ('pending', $1) returning id",
  decide: "update pauses set status = 'decided' where id = $1 and status = 'pending' returning id",
  resume: "update pauses set status = 'resumed' where id = $1 and status = 'decided' returning body",
};

const server = createServer(async (request, response) => {
  const [, step, id] = request.url.split("/");
  const body = await text(request);
  const [row] = (await pool.query({ name: step, text: STEPS[step], values: [step === "post" ? body : id] })).rows;
  response.writeHead(row ? 200 : 409, { "content-type": "application/json" }).end(JSON.stringify(row));
});
server.keepAliveTimeout = 0;
await once(server.listen(0, "127.0.0.1"), "listening");
process.send(`http://127.0.0.1:${server.address().port}`);
process.on("disconnect", () => process.exit());
