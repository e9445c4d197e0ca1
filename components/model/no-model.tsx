import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Section } from "@/components/ui/section";

const EXAMPLES = {
  Anthropic: "HOLDSHORT_MODEL=anthropic/MODEL_ID\nANTHROPIC_API_KEY=YOUR_KEY",
  OpenAI: "HOLDSHORT_MODEL=openai/MODEL_ID\nOPENAI_API_KEY=YOUR_KEY",
  "Ollama, llama.cpp, vLLM or another OpenAI-compatible server":
    "HOLDSHORT_MODEL=compatible/MODEL_ID\nHOLDSHORT_MODEL_URL=http://127.0.0.1:11434/v1",
};

export function NoModel() {
  return (
    <Section
      title="Model"
      description="A model writes summaries and drafts handoffs from raw context. It never decides, and it sees payloads with their secrets masked."
    >
      <Callout title="No model is configured">
        Reviews get a summary from a template, and raw context a payload built by code. To add a model, put one of these
        in the environment or in <code>.env</code>, and restart.
      </Callout>
      {Object.entries(EXAMPLES).map(([name, code]) => (
        <Section key={name} level={3} title={name} className="pt-2">
          <CodeBlock code={code} copyLabel={`Copy the settings for ${name}`} />
        </Section>
      ))}
    </Section>
  );
}
