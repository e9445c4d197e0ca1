import type { Driver } from "./driver";
import { pagerDuty } from "./pagerduty/driver";
import { slackApp } from "./slack/app-driver";
import { slackWebhook } from "./slack/webhook-driver";

/** Every type of channel, in the order in which they are offered. */
export const DRIVERS: Driver[] = [slackApp, slackWebhook, pagerDuty];

export const findDriver = (type: string): Driver | undefined => DRIVERS.find((driver) => driver.type === type);
