import { runtime } from "@/lib/runtime";

/** The secret that the install began with. What is derived from it stays the same through every rotation. */
export const firstSecret = (): string => runtime().secret;
