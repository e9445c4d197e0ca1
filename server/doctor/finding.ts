/** `check` is a name that scripts may rely on. A problem stops Holdshort or breaks a promise, and a warning does not. */
export interface Finding {
  check: string;
  status: "ok" | "warning" | "problem";
  detail: string;
  fix: string | null;
}

export const ok = (check: string, detail: string): Finding => ({ check, status: "ok", detail, fix: null });

const fault =
  (status: Finding["status"]) =>
  (check: string, detail: string, fix: string): Finding => ({ check, status, detail, fix });

export const warning = fault("warning");
export const problem = fault("problem");
