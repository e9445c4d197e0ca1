import { hash } from "node:crypto";

export const digest = (content: string | Uint8Array): string => `sha256:${hash("sha256", content)}`;
