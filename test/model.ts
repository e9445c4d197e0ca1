import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { startSealing } from "@/lib/audit/chain/seal";
import { runtime } from "@/lib/base/runtime";
import { startFollowing } from "@/lib/events/follow";
import { startJobs } from "@/lib/jobs/run";
import { draftJob } from "@/lib/model/drafts/job";
import { modelFollower } from "@/lib/model/queue";
import { summaryJob } from "@/lib/model/summaries/job";
import { withApi } from "./api";
import { untilFollowed } from "./followers";
import { goodReply } from "./model-replies";
import { modelSettings } from "./model-server";
import { until } from "./server";

export const PROVIDERS = ["anthropic/claude-haiku-4-5", "openai/sample", "compatible/sample"];

/** A reply that the model holds back until `release` is called. */
export function heldReply(reply = goodReply) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return { release, script: (request) => released.then(() => reply(request)) };
}

/** `withApi`, with the model's jobs running against `server`. A test may change `world.model`; the next gets it anew. */
export function withModel(server, { concurrency = 2 } = {}) {
  const model = modelSettings(server);
  const world = withApi({ model });
  const sql = () => runtime().db.$client;
  let stops = [];
  beforeAll(async () => {
    const stopJobs = await startJobs([{ concurrency, jobs: [draftJob(model), summaryJob(model)] }]);
    stops = [startSealing(), startFollowing(modelFollower), stopJobs];
  });
  beforeEach(() => {
    Object.assign(model, modelSettings(server));
    server.requests.length = 0;
    server.script = goodReply;
  });
  // A draft's end calls for a summary, so one look must find neither a job nor a row that is yet to be followed.
  const idle = () =>
    until(async () => {
      await untilFollowed(modelFollower);
      const left = await sql()`
        select from graphile_worker.jobs union all
        select from followers where name = 'model' and position < (select count(*) from audit)`;
      return left.length === 0;
    }, "the jobs to end");
  afterEach(idle);
  afterAll(async () => {
    for (const stop of stops) await stop();
    await server.close();
  });
  return Object.assign(world, {
    model,
    idle,
    use: (name) => Object.assign(model, modelSettings(server, name)),
    asked: (count = 1) => until(() => server.requests.length >= count, "a call to the model"),
    /** The review as a manager sees it once the model's work is over. */
    settled: (review) => idle().then(() => world.manager.read(review)),
    calls: (review) => sql()`select * from model_calls where review_id = ${review.id} order by id`,
  });
}
