load("@std//postures.star", "cautious")

cautious()

def test_reading_runs():
    for script in [
        "git status && git diff --stat | tail -n 3",
        "git --no-pager -C sub log --oneline",
        "git branch --show-current",
        "set -e; cd src && ls *.c | sort -r | uniq -c",
        "find . -name '*.o' -exec grep -l x {} +",
        "rg -n TODO src 2>/dev/null || true",
        "sed -n 10,20p file",
        "[ -f x ] && cat x",
        "git branch -a; git tag -l; git remote get-url origin; git config --get user.name",
        "git diff --stat src/*.c; git log --oneline -- $FILE",
        "git config -l --show-origin; git config get core.editor; git config user.email",
        "git branch -vv --sort=refname; git branch -r --merged main; git tag -n -l 'v1*'",
        "git stash show --stat; git reflog show -3 main; git clean -nd; git for-each-ref",
        "sed -E -e 's,[^/]*$,,g' -e '/^#/d;$!{N;}' src/*.c",
        """awk -F: '$3 > 9 && /a|b/ { n += $3 / 2; print (n > 1), "a>b|c" }' "$file" """,
        "ps -eo pid,comm; strings -n 8 a.out; xxd -l 64 -c8 a.out",
        "command -v make; date +%F; date -d 2020-01-01",
        "find . -name a -o -name b -o -type d -prune -o -size -3k -print",
    ]:
        assert_script(script, "allow")

def test_options_that_write_or_run_ask():
    for script in [
        "find . -exec touch {} +",
        "find . -fprint out",
        "sort -ro out in",
        "sort --out=out in",
        "rg --pre=./x word",
        "git diff --output=out",
        "git grep -Ovim word",
        "git -c core.pager=x log",
        "git branch new",
        "uniq in out",
        "uniq - out",
        "uniq -- in -out",
        "date 010100002020",
        "find -- . -delete",
        "find . -ilname -name -delete",
        "sort --random-source -- -o out",
        "rg -r -e --pre ./x",
        "tree -P -- -o out",
        "git shortlog -n --output=out",
        "git diff *",
        'git diff ["-"]-output=out',
        "git config --get --unset",
        "sed -n 1p -i file",
        "sed -n '1w out;p' file",
        "sed 's/a/b/e' file",
        "sed --expr=p --expression='$W out' file",
        "sed -f script file",
        'sed -n "$n"p file',
        "sed --only-reading -i p file",
        "awk -f script file",
        "gawk -i inplace 1 file",
        """awk '{ print 1 | "sh" }'""",
        """gawk '{ f = "system"; @f("x") }'""",
        "awk 1 /inet/tcp/0/example.test/80",
        "xxd file -out",
        "xxd src/*.bin",
        "rg -rg --pre=./x",
        "git log -G -q -S --output=out",
        "git branch --list --no-list new",
        "git config edit",
        "git config user.name --list",
        "git reflog expire --all",
        "git stash list --output=out",
        "{PATH}>/dev/null :; ls",
        "make",
    ]:
        assert_script(script, "prompt")

def test_a_package_manager_asks_before_it_connects():
    assert_host("any.example:443", "prompt", during = "npm install")
    assert_host("any.example:443", "forbidden", during = "make")
    assert_path("~/.npm/x", "write", "allow", during = "npm ci")
    assert_path("~/.npm/x", "write", "allow", during = "ls")  # to a scratch layer
    assert_path("~/.local/bin/x", "write", "forbidden", during = "ls")
