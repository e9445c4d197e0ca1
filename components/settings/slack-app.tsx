import Link from "next/link";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Section } from "@/components/ui/section";

export function SlackApp({ manifest, publicUrl }: { manifest: string; publicUrl: string }) {
  return (
    <Section title="Create the Slack app" description="An app keeps its messages up to date, and can offer buttons.">
      <ol className="list-decimal space-y-1 pl-5">
        <li>At api.slack.com/apps, create an app from the manifest below and install it in your workspace.</li>
        <li>
          In the Slack channel that should get the reviews, type <code>/invite @Holdshort</code>.
        </li>
        <li>
          Under{" "}
          <Link href="/settings/channels" className="link">
            Channels
          </Link>
          , add a Slack app channel with the app's bot token and signing secret.
        </li>
      </ol>
      {!publicUrl.startsWith("https:") && (
        <Callout tone="warning" title="Buttons need a public HTTPS address">
          Slack cannot send clicks to {publicUrl}. Set <code>HOLDSHORT_URL</code>, or leave out the manifest's{" "}
          <code>interactivity</code> and the channel's signing secret.
        </Callout>
      )}
      <CodeBlock code={manifest} copyLabel="Copy manifest" />
    </Section>
  );
}
