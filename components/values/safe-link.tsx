import { ExternalLink } from "lucide-react";
import { AgentLine, AgentText } from "./agent-text";

function webAddress(text: string): string | null {
  try {
    const url = new URL(text);
    // A user name in front of the host is the usual way to dress one site up as another.
    return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : null;
  } catch {
    return null;
  }
}

/** An address from an agent. Only http and https become a link, and a label never hides the host that it leads to. */
export function SafeLink({ href, label }: { href: string; label?: string | null }) {
  const address = webAddress(href);
  if (!address) return <AgentText mono text={label ? `${label}: ${href}` : href} className="text-xs" />;
  return (
    <a href={address} target="_blank" rel="noopener noreferrer nofollow" className="link">
      <AgentLine text={label || address} />
      {label && <AgentLine text={` (${new URL(address).host})`} className="text-muted" />}
      <ExternalLink role="img" aria-label="opens in a new tab" className="ml-1 inline size-3 align-[-1px] text-muted" />
    </a>
  );
}
