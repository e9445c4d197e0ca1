import fc from "fast-check";
import { expect, test } from "vitest";
import { mayMatch } from "./may-match";
import { readShell } from "./read";

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim());

test.each(
  lines(String.raw`
    ls && git status
    cd /repo && ls -la src/ 2>/dev/null || echo "none"
    cat a.py | head -50; wc -l *.py
    grep -rn "def total" src --include="*.py" 2>&1 | sort -u | uniq -c | tail -n 5
    grep -e -v -A3 file
    rg -n 'TODO|FIXME' -g '*.ts' src
    find . -type f \( -name "*.py" -o -name '*.md' \) -not -path "./.git/*" -mtime -2 | head
    sed -n '10,20p;/^class /,$p' a.py
    sed -e 's/[a-z]*\/x/y/g' a.py
    git --no-pager log --oneline -5 -- src; git -C /repo diff HEAD~1 --stat; git show HEAD:a.py
    git branch -a && git remote -v && git stash list && git status -uno
    diff <(sort a) <(sort b)
    echo "at $(git rev-parse --short HEAD)"
    (cd src; ls) && { pwd; }
    if [ -f a ]; then cat a; fi
    LC_ALL=C /usr/bin/sort < a.txt
    ls # rm -rf /
    echo 'a; rm -rf / $(x)' \> out
    cat <<< text
  `),
)("%s only reads", (command) => expect(readShell(command).read_only).toBe(true));

test.each([
  ...lines(String.raw`
    ls; rm -r build
    ls | sh
    ls & 
    git diff --output src/invoice.py
    git diff --outp=x
    git log --ext-diff
    git -c core.pager=evil log
    git grep -O evil x
    git branch new
    git branch -D old
    git tag v1
    git stash
    git remote add a b
    git fetch
    cat a > b
    cat a >> b
    cat a >& b
    cat a &> b
    cat a <> b
    ls 2> /dev/null/../x
    > a
    ls {fd}>/dev/null
    cat < /dev/tcp/example.com/80
    cd /dev && cat < tcp/example.com/80
    echo $(rm x)
    echo "$(echo "$(rm x)")"
    echo $(ls |)
    cat <(rm x)
    ls > >(cat)
    cat $(ls)
    cat $FILE
    echo $SECRET
    echo $((a[$(rm x)]))
    cat {a,.env}
    cat $'\x2eenv'
    ls *(e:'rm x':)
    $CMD a
    l? a
    ./ls
    /tmp/ls
    PATH=. ls
    PAGER=evil git log
    env ls
    sudo ls
    xargs cat
    bash -c ls
    python -c 'print(1)'
    awk '{print}' a
    find . -delete
    find . -exec cat {} +
    find . -name a -fprint out
    find . -name -delete
    find * -name a
    sed -i s/a/b/ a
    sed -n p a -i
    sed -n 'w out' a
    sed 's/a/b/e' a
    sed 's/a/b/w out' a
    sed 's/[/]/;s/w out/x/' a
    sed -f script a
    sed 'w out' -e p
    sort -o a a
    sort -uo a a
    sort --compress-program=evil a
    sort *
    uniq a b
    uniq a*
    tree -o out
    rg --pre evil x
    file -C
    date -s tomorrow
    date 01010000
    printf -v PATH x
    printf %n PATH
    test -v 'a[$(rm x)]'
    [[ a -eq b ]]
    ls() { rm x; }; ls
    for f in a; do cat a; done
    while true; do ls; done
    curl example.com
    constructor a
    ls "open
    ls )
  `),
  "echo `rm x`",
  `echo \${a:=b}`,
  "ls\nrm x",
  "ls\rrm x",
  "cat <<END\n$(rm x)\nEND",
  "cat <<END\nopen",
  "",
  `${"(".repeat(5000)}ls${")".repeat(5000)}`,
  `${'echo "$('.repeat(3000)}ls${')"'.repeat(3000)}`,
  `ls ${"a".repeat(60_000)}`,
])("%j does not", (command) => expect(readShell(command).read_only).toBe(false));

test("commands include those of substitutions and wrappers, and are not given at all where one may be missing", () => {
  const programs = (text) => readShell(text).commands?.map(({ program }) => program);
  expect(programs(`echo $(/bin/rm a) | sudo -u x xargs -n 1 mv; bash -lc 'find . -exec shred {} \\;'`)).toEqual([
    "echo",
    "rm",
    "sudo",
    "xargs",
    "mv",
    "bash",
    "find",
    "shred",
  ]);
  for (const text of ["$X a", 'bash -c "$X"', "ls |", ""]) expect(programs(text)).toBeUndefined();
});

test.each([
  ["cd ~/.ssh && cat config", ["~/.ssh/config"]],
  ["grep .env README.md", ["README.md"]],
  ["grep -f .env -r src", ["src", ".env", "src/**"]],
  ["grep -r key", ["**"]],
  ["grep -r key . --include=.e*", [".", ".e*"]],
  ["git show HEAD:.env", [".env"]],
  ["sed -n 1p < 'a b'; ls .env", ["a b"]],
  ["python run.py --config=.env", ["run.py", ".env"]],
])("%s reads %j", (text, reads) => expect(readShell(text).reads).toEqual(reads));

test.each([
  ["rm -rf build -- -x && echo a > log 2>/dev/null", ["log"], ["build", "-x"]],
  ["sudo mv a b; sed -i s/a/b/ c | tee d", ["b", "c", "d"], ["a"]],
  ["git diff --output=x.py; git reset --hard", ["x.py"], ["the uncommitted changes"]],
  ["find tmp -name '*.o' -delete", [], ["what it finds in tmp"]],
])("%s writes %j and deletes %j", (text, writes, deletes) =>
  expect(readShell(text)).toMatchObject({ writes, deletes }),
);

test("a path may match a name through its wildcards", () => {
  const secret = (path) => mayMatch(path, [".env", ".env.*", "*.pem", ".ssh"]);
  expect(
    [".env", "a/.ENV.local", ".e*", ".[e]nv", "certs/*", "~/.ssh/x", "C:\\a\\.env", "k.pe?"].filter(
      (path) => !secret(path),
    ),
  ).toEqual([]);
  expect(["*.py", "src/environment.ts", "src/**", ".envrc.md/../x"].filter(secret)).toEqual([]);
});

test("no text makes it throw, and a delete anywhere that the shell runs it is never a read", () => {
  const piece = fc.constantFrom(
    "ls",
    "cat a",
    " ",
    ";",
    "|",
    "&&",
    "(",
    ")",
    "$(",
    "`",
    '"',
    "'",
    "\n",
    "<",
    ">",
    "{ ",
    "}",
    "\\",
    "#",
    "<<E",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = pieces.join("");
      if (readShell(text).read_only && !/[\\#]|<<E/.test(text))
        expect(readShell(`${text}\nrm x`).read_only).toBe(false);
    }),
    { seed: 17, numRuns: 3000 },
  );
});

test.each([
  ["cd safe && cat a", ["safe/a"]],
  ["cd safe; cat a", ["a", "safe/a"]],
  ["cd safe || true && cat a", ["a", "safe/a"]],
  ["(cd safe && ls); cat a", ["a", "safe/a"]],
  ["cd safe | ls && cat a", ["a", "safe/a"]],
  ["cd one && cd two && cat a; cat b", ["one/two/a", "b", "one/b", "one/two/b"]],
])("`%s` is read in each folder where it may run", (command, reads) => {
  expect(readShell(command).reads).toEqual(reads);
});

test("a folder that is not known leaves the paths open", () => {
  expect(readShell("cd - && cat a")).toMatchObject({ read_only: false, partial: true });
});
