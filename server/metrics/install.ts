import { Gauge, Registry } from "prom-client";
import type { Backlog } from "@/lib/install/read-backlog";

/** What the database says. Every replica gives the same figures. */
export function installMetrics(backlog: Backlog): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name: `holdshort_install_${name}`, help, labelNames, registers: [registry] });

  const labels = ["queue", "priority"];
  const pending = gauge("pending_reviews", "Reviews that wait for a decision.", labels);
  const oldest = gauge("oldest_pending_seconds", "The age of the oldest pending review.", labels);
  for (const { queue, priority, count, oldestSeconds } of backlog.pending) {
    pending.set({ queue, priority }, count);
    oldest.set({ queue, priority }, oldestSeconds);
  }
  gauge("overdue_seconds", "How long a pending review has been past its deadline.").set(backlog.overdueSeconds);
  gauge("unknown_outcomes", "Resumed reviews that a person must settle.").set(backlog.unknownOutcomes);
  gauge("waiting_deliveries", "Deliveries that are queued or being retried.").set(backlog.waitingDeliveries);
  gauge("oldest_delivery_seconds", "The age of the oldest waiting delivery.").set(backlog.oldestDeliverySeconds);
  gauge("failing_channels", "Enabled channels whose latest attempt failed.").set(backlog.failingChannels);
  gauge("sealing_lag_seconds", "The age of the oldest audit row that is not sealed.").set(backlog.sealingLagSeconds);
  gauge("follower_lag_rows", "Sealed audit rows that a follower has yet to handle.").set(backlog.followerLagRows);
  return registry;
}
