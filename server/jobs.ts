import { draftJob } from "@/lib/drafts/job";
import { skipAbandonedDrafts } from "@/lib/drafts/skip-abandoned";
import { startCheckingHealth } from "@/lib/health/check";
import { followSecret } from "@/lib/install/claim-database";
import { type JobGroup, startJobs } from "@/lib/jobs/run";
import { startDelivering } from "@/lib/notifications/workers";
import { repeat } from "@/lib/repeat";
import { remaskStored } from "@/lib/reviews/remask";
import { runtime } from "@/lib/runtime";
import { summaryJob } from "@/lib/summaries/job";
import type { Lifetime } from "./lifetime";

/** Each group has workers of its own, so a slow model delays nothing else. */
function jobGroups(): JobGroup[] {
  const { model } = runtime();
  return model ? [{ concurrency: model.concurrency, jobs: [draftJob(model), summaryJob(model)] }] : [];
}

export async function startBackgroundWork(lifetime: Lifetime): Promise<void> {
  const groups = jobGroups();
  if (groups.length) lifetime.defer(await startJobs(groups));
  lifetime.defer(repeat("the check of the secret", 1000, () => followSecret()));
  lifetime.defer(startDelivering());
  lifetime.defer(startCheckingHealth());
  lifetime.defer(repeat("the sweep of drafts", 2000, skipAbandonedDrafts));
  lifetime.defer(repeat("the masking of stored reviews", 5000, remaskStored));
}
