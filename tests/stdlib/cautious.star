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
        "make",
    ]:
        assert_script(script, "prompt")

def test_a_package_manager_asks_before_it_connects():
    assert_host("any.example:443", "prompt", during = "npm install")
    assert_host("any.example:443", "forbidden", during = "make")
    assert_path("~/.npm/x", "write", "allow", during = "npm ci")
    assert_path("~/.npm/x", "write", "forbidden", during = "ls")
