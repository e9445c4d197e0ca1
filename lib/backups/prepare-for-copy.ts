import type { Client } from "@/db/catalog";
import { SPELLING } from "@/db/connection-settings";

const SETTINGS = {
  ...SPELLING,
  statement_timeout: "0",
  idle_in_transaction_session_timeout: "0",
  transaction_timeout: "0",
};

/**
 * Has values spelled alike on every server, and lifts the time limits that this one knows. It lasts for the
 * transaction only, so it works through a pooler.
 */
export async function prepareForCopy(client: Client): Promise<void> {
  await client`
    select set_config(name, value, true)
    from json_each_text(${JSON.stringify(SETTINGS)}::text::json) join pg_settings on name = key`;
}
