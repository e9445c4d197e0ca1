import { join } from "node:path";

/** Holds both here and in the bundle, since `bin` and `dist` are siblings. */
export const PACKAGE_ROOT = join(import.meta.dirname, "..");

export const MIGRATIONS_FOLDER = join(PACKAGE_ROOT, "db/migrations");
