#!/bin/sh
# Plays Claude Code's part: asks the hook about a command, then reports that it ran.
# Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
hook() { node "$(dirname "$0")/../dist/command/main.js" claude-hook --timeout 600; }
call='"session_id":"sample-session","tool_use_id":"sample-1","tool_name":"Bash","tool_input":{"command":"git push --force"}'

echo "{\"hook_event_name\":\"PreToolUse\",$call}" | hook
echo "{\"hook_event_name\":\"PostToolUse\",$call,\"tool_response\":{\"stdout\":\"pushed\"}}" | hook
