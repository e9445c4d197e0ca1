// The floor: three requests and three commits, with no authentication, validation, policy or audit.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import postgres from "postgres";

const sql = postgres(process.argv[2]);
await sql`create table pauses (id bigint generated always as identity primary key, status text not null, body text not null)`;

const steps = {
  post: (_, body) => sql`insert into pauses (status, body) values ('pending', ${body}) returning id`,
  decide: (id) => sql`update pauses set status = 'decided' where id = ${id} and status = 'pending' returning id`,
  resume: (id) => sql`update pauses set status = 'resumed' where id = ${id} and status = 'decided' returning body`,
};

const server = createServer(async (request, response) => {
  const [, step, id] = request.url.split("/");
  const [row] = await steps[step](id, await text(request));
  response.writeHead(row ? 200 : 409, { "content-type": "application/json" }).end(JSON.stringify(row));
});
server.keepAliveTimeout = 0;
await once(server.listen(0, "127.0.0.1"), "listening");
process.send(`http://127.0.0.1:${server.address().port}`);
process.on("disconnect", () => process.exit());
