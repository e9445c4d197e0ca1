/** Each has a texture as well as a colour. Forced colours and printers would otherwise leave bars blank. */
const KEPT = "forced-color-adjust-none [print-color-adjust:exact]";

export const SOLID = `${KEPT} bg-current`;
export const STRIPED = `${KEPT} bg-current/30 bg-[repeating-linear-gradient(135deg,currentColor_0_1.5px,transparent_1.5px_4px)]`;
export const DOTTED = `${KEPT} bg-current/25 bg-[radial-gradient(currentColor_1.1px,transparent_1.4px)] bg-size-[4px_4px]`;
export const HOLLOW = `${KEPT} bg-current/12 inset-ring inset-ring-current`;

export const DECISION_SERIES = [
  { label: "Approved", types: ["approve"], fill: `text-focus ${SOLID}` },
  { label: "Edited", types: ["edit"], fill: `text-warning ${STRIPED}` },
  { label: "Rejected", types: ["reject"], fill: `text-danger ${DOTTED}` },
  { label: "Other", types: ["answer", "requeue"], fill: `text-control ${HOLLOW}` },
] as const;
