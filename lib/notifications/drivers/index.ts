import type { Driver } from "@/lib/notifications/driver";
import { emailDriver } from "@/lib/notifications/drivers/email/driver";
import { pagerDuty } from "@/lib/notifications/drivers/pagerduty/driver";
import { slackApp } from "@/lib/notifications/drivers/slack/app-driver";
import { slackWebhook } from "@/lib/notifications/drivers/slack/webhook-driver";
import { webhook } from "@/lib/notifications/drivers/webhook/driver";

/** Every type of channel, in the order in which they are offered. */
export const DRIVERS: Driver[] = [webhook, emailDriver, slackApp, slackWebhook, pagerDuty];

export const findDriver = (type: string): Driver | undefined => DRIVERS.find((driver) => driver.type === type);
