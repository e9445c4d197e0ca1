import { followInstallSecret } from "@/lib/base/keyring/claim-database";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { startFollowing } from "@/lib/events/follow";
import { startCheckingHealth } from "@/lib/insights/health/check";
import { type JobGroup, startJobs } from "@/lib/jobs/run";
import { draftJob } from "@/lib/model/drafts/job";
import { skipAbandonedDrafts } from "@/lib/model/drafts/skip-abandoned";
import { modelFollower } from "@/lib/model/queue";
import { summaryJob } from "@/lib/model/summaries/job";
import { startDelivering } from "@/lib/notifications/delivery/workers";
import { remaskStored } from "@/lib/reviews/core/remask";
import type { Lifetime } from "@/server/process/lifetime";

/** Each group has workers of its own, so a slow model delays nothing else. */
function jobGroups(): JobGroup[] {
  const { model } = runtime();
  return model ? [{ concurrency: model.concurrency, jobs: [draftJob(model), summaryJob(model)] }] : [];
}

export async function startBackgroundWork(lifetime: Lifetime): Promise<void> {
  const groups = jobGroups();
  if (groups.length) lifetime.defer(await startJobs(groups));
  lifetime.defer(repeat("the check of the secret", 1000, () => followInstallSecret()));
  lifetime.defer(startFollowing(modelFollower));
  lifetime.defer(startDelivering());
  lifetime.defer(startCheckingHealth());
  lifetime.defer(repeat("the sweep of drafts", 2000, skipAbandonedDrafts));
  lifetime.defer(repeat("the masking of stored reviews", 5000, remaskStored));
}
