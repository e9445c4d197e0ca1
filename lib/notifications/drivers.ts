import type { Driver } from "./driver";
import { emailDriver } from "./email/driver";
import { pagerDuty } from "./pagerduty/driver";
import { slackApp } from "./slack/app-driver";
import { slackWebhook } from "./slack/webhook-driver";
import { webhook } from "./webhook/driver";

/** Every type of channel, in the order in which they are offered. */
export const DRIVERS: Driver[] = [webhook, emailDriver, slackApp, slackWebhook, pagerDuty];

export const findDriver = (type: string): Driver | undefined => DRIVERS.find((driver) => driver.type === type);
