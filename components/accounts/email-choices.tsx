"use client";

import { toast } from "sonner";
import { Form, Submit } from "@/components/forms/form";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import type { EmailChoices } from "@/lib/notifications/drivers/email/types";
import { chooseEmailsAction } from "@/web/actions/account";

export function EmailChoicesSection({ choices, available }: { choices: EmailChoices; available: boolean }) {
  return (
    <Section title="Notifications" description="What you are emailed about, among the reviews that you may see.">
      {!available && <Callout>No email is sent yet. An admin can add an email channel in the settings.</Callout>}
      <Form
        className="max-w-sm"
        submit={(value) =>
          chooseEmailsAction({
            new_from: value("new_from") || null,
            reminders: value("reminders") === "on",
            escalations: value("escalations") === "on",
          })
        }
        onDone={() => toast("Notifications saved")}
      >
        <Field label="New reviews" hint="Also those that are reopened, or moved to another queue.">
          <Select name="new_from" defaultValue={choices.new_from ?? ""}>
            <option value="low">Every priority</option>
            <option value="medium">Medium priority and above</option>
            <option value="high">High priority and above</option>
            <option value="critical">Critical priority only</option>
            <option value="">None</option>
          </Select>
        </Field>
        <div className="flex flex-col gap-1">
          <Checkbox name="reminders" label="Reminders before a deadline" defaultChecked={choices.reminders} />
          <Checkbox name="escalations" label="Escalations" defaultChecked={choices.escalations} />
        </div>
        <Submit variant="secondary" className="self-start">
          Save notifications
        </Submit>
      </Form>
    </Section>
  );
}
