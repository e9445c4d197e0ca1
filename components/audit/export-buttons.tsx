import { Download } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EXPORT_PATH } from "./filters";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };

/** They submit the filters' form, so a file holds what the form shows, whether or not it has been applied. */
export function ExportButtons() {
  return Object.entries(FORMATS).map(([format, label]) => (
    <Button key={format} type="submit" formAction={EXPORT_PATH} name="format" value={format}>
      <Download aria-hidden />
      <span className="sr-only">Export these rows as </span>
      {label}
    </Button>
  ));
}
