export * from "./accounts";
export * from "./agents";
export * from "./audit";
export * from "./install";
export * from "./jobs";
export * from "./levels";
export * from "./reviews";
export * from "./tools";
