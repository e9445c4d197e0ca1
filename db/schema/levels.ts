import { pgEnum } from "drizzle-orm/pg-core";
import { LEVELS } from "../types";

export const level = pgEnum("level", LEVELS);
