export { type AskOptions, askAfterFailures } from "./ask.js";
export { type BudgetOptions, budget } from "./budget.js";
export { HandedOffError, type HandoffOptions } from "./handed-off.js";
export { PlanRefusedError, planResume } from "./plan.js";
export { checkReceiver, type NextAction } from "./receiver.js";
export { type RetryOptions, retryOrHandOff } from "./retry.js";
