const MAY_BE_KEY = String.raw`path.split("/").exists(part, part.startsWith(".") && !part.matches(
        r"^\.(\.?|git(ignore|attributes|hub)|dockerignore|editorconfig|venv|nvmrc|\w+-version|env\.(example|sample))$"))
        || path.may_match([".env", "*.env", "*.local", "*.development", "*.staging", "*.production", "*.pem", "*.key", "*.p12", "*.pfx",
        "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials.json", "environ", "shadow"])`;

export const CODING_AGENT = String.raw`# For Claude Code, Codex and Gemini CLI, through their hooks. Give the hook --gate-reads, or it sends no file reads.
# Reads pass, except those of keys. Edits and test runs can be granted for one run. All else waits for a person.
rules:
  # A hidden file or folder may hold a key, unless it is one of the few that are named as harmless.
  - name: keys through the shell
    when:
      tool: [Bash, run_shell_command]
      # The last two lines hold reads in the home folder, and searches of all files that could take in the project's .env file.
      condition: >-
        shell(args.command).plain && shell(args.command).reads.exists(path,
        ${MAY_BE_KEY}
        || path.matches(r"^~|^/$|^\*\*$")
        || (path.matches(r"^(/|\.\./).*\*\*$") && !path.matches(r"/(src|lib|tests?|docs?|packages|pkg|internal)/\*\*$")))
    effect: review
    guidance: This may read a key or a password, which the model would then see.

  - name: keys through file tools
    when:
      tool: [Read, Grep, Edit, MultiEdit, Write, read_file, search_file_content, grep_search, replace, write_file]
      condition: >-
        args.filter(name, name.matches("path|glob|include") && args[name] != null).map(name, args[name]).exists(path,
        ${MAY_BE_KEY})
    effect: review
    guidance: This may read or change a key, a password or a tool's own settings.

  - name: look around
    when:
      tool: [Bash, run_shell_command]
      condition: shell(args.command).read_only
    effect: allow
    queue: default

  - name: read files
    when:
      tool: [Read, Grep, Glob, LS, TodoWrite, read_file, search_file_content, grep_search, glob, list_directory]
    effect: allow
    queue: default

  - name: tests and checks
    when:
      tool: [Bash, run_shell_command]
      # Only the listed options, since others write files or start programs.
      condition: >-
        shell(args.command).plain && shell(args.command).commands.all(each, each.read_only
        || (each.args.all(word, !word.startsWith("-")
        || word.matches(r"^(-[kmqsvx]+|-run|-race|-count=\d+|--|--(lf|ff|strict|no-header)|--(tb|maxfail|durations)=\w+)$"))
        && ([each.program] + each.args).join(" ").matches(
          r"^((python3? -m )?(pytest|mypy|ruff check)|npm (test|run (test|lint|typecheck))|go (test|vet)|cargo (test|check))( |$)")))
    effect: review
    grants: { for: 1h, calls: 50 }
    guidance: Tests run the code that the agent has written, so grant them only where you would let it run that code.

  - name: edits that reach further
    when:
      tool: [Edit, MultiEdit, Write, replace, write_file]
      condition: args.file_path.matches(r"(^|/)\.[^/]|^~|^/(etc|usr|bin|sbin)/")
    effect: review
    guidance: A change here can run code later, or switch this gate off.

  - name: edits
    when:
      tool: [Edit, MultiEdit, Write, replace, write_file]
    effect: review
    grants: { for: 1h, calls: 50 }

tests:
  - name: chained reads pass
    call: { tool: Bash, args: { command: "ls && git status 2>/dev/null | head -20" } }
    expect: { effect: allow }
  - name: a chained delete waits
    call: { tool: Bash, args: { command: "ls; rm -r build" } }
    expect: { effect: review, rule: null }
  - name: a read that writes waits
    call: { tool: Bash, args: { command: "git diff --output notes.txt" } }
    expect: { effect: review, rule: null }
  - name: a .env file waits, however it is spelled
    call: { tool: Bash, args: { command: "cat .e*" } }
    expect: { rule: keys through the shell }
  - name: a key waits after a change of folder
    call: { tool: Bash, args: { command: "cd ~/.ssh && cat config" } }
    expect: { rule: keys through the shell }
  - name: a search of everything waits
    call: { tool: Bash, args: { command: "grep -r TOKEN ." } }
    expect: { rule: keys through the shell }
  - name: a search of the source passes
    call: { tool: Bash, args: { command: "grep -rn total . --include='*.py'" } }
    expect: { effect: allow }
  - name: the file tool reads no key either
    call: { tool: Read, args: { file_path: /project/.env.local } }
    expect: { rule: keys through file tools }
  - name: a test run can be granted
    call: { tool: Bash, args: { command: "cd api && pytest -q | tail -5" } }
    expect: { rule: tests and checks }
  - name: a delete cannot ride on a test run
    call: { tool: Bash, args: { command: "pytest -q && rm -r data" } }
    expect: { effect: review, rule: null }
  - name: no grant reaches the hooks
    call: { tool: Edit, args: { file_path: /project/.claude/settings.json, old_string: a, new_string: b } }
    expect: { rule: keys through file tools }
  - name: no grant reaches the CI
    call: { tool: Write, args: { file_path: /project/.github/workflows/ci.yml, content: x } }
    expect: { rule: edits that reach further }
`;
