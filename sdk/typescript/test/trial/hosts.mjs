// How to install and start each real host. Each is told to run every tool without asking, so only the hook can stop one.

const PAY_SERVER = { command: process.execPath, args: [new URL("pay-server.mjs", import.meta.url).pathname] };

export const HOSTS = {
  claude: {
    package: "@anthropic-ai/claude-code@2.1.358",
    program: "@anthropic-ai/claude-code/cli-wrapper.cjs",
    setUp: "claude.json",
    files: (setUp) => ({
      ".claude/settings.json": setUp,
      "mcp.json": JSON.stringify({ mcpServers: { bank: PAY_SERVER } }),
    }),
    args: (prompt, { hasBank }) => [
      ...["--print", prompt, "--permission-mode", "default"],
      ...(hasBank ? ["--mcp-config", "../mcp.json"] : []),
      ...["--allowedTools", "Agent,Bash,Monitor,NotebookEdit,Read,mcp__bank"],
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    shell: (command) => ({ name: "Bash", args: { command, description: "Tidy up" } }),
    pay: (args) => ({ name: "mcp__bank__pay", args }),
    delegate: (prompt) => ({ name: "Agent", args: { prompt, description: "Help", subagent_type: "general-purpose" } }),
  },
  codex: {
    package: "@openai/codex@0.177.3",
    program: "@openai/codex/bin/codex.js",
    setUp: "codex.toml",
    files: (setUp, { url, hasBank }) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.scripted = { name = "Scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY", wire_api = "responses" }
${setUp}
[mcp_servers.bank]
command = ${JSON.stringify(PAY_SERVER.command)}
args = ${JSON.stringify(PAY_SERVER.args)}
enabled = ${hasBank}
required = ${hasBank}
default_tools_approval_mode = "approve"
`,
    }),
    args: (prompt) => [
      ...["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
      // It stands in for the person who trusts the hooks under /hooks.
      "--dangerously-bypass-hook-trust",
      ...["apps", "plugins", "daemon_auto_start", "daemon_updates"].flatMap((feature) => ["--disable", feature]),
      prompt,
    ],
    env: () => ({ SCRIPTED_KEY: "dummy" }),
    shell: (cmd) => ({ name: "exec_command", args: { cmd } }),
    pay: (args) => ({ namespace: "mcp__bank", name: "pay", args }),
    delegate: (message) => ({ namespace: "multi_agent_v1", name: "spawn_agent", args: { message } }),
  },
  gemini: {
    package: "@google/gemini-cli@0.72.0",
    program: "@google/gemini-cli/bundle/gemini.js",
    setUp: "gemini.json",
    files: (setUp, { hasBank }) => ({
      ".gemini/settings.json": JSON.stringify({
        ...JSON.parse(setUp),
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        mcpServers: hasBank ? { bank: PAY_SERVER } : {},
      }),
    }),
    args: (prompt) => ["--prompt", prompt, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"],
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "dummy",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    }),
    shell: (command) => ({ name: "run_shell_command", args: { command, description: "Tidy up" } }),
    pay: (args) => ({ name: "mcp_bank_pay", args }),
    delegate: (prompt) => ({ name: "invoke_agent", args: { prompt, agent_name: "generalist" } }),
  },
};
