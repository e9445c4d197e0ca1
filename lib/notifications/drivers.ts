import type { Driver } from "./driver";

/** Every type of channel, in the order in which they are offered. */
export const DRIVERS: Driver[] = [];

export const findDriver = (type: string): Driver | undefined => DRIVERS.find((driver) => driver.type === type);
