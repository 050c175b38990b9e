load("@std//tools.star", "browser", "debugging", "git_hooks_install", "git_signing", "worktrees")

browser()
debugging()
git_hooks_install()
git_signing()
worktrees("~/trees")

def test_only_git_reaches_the_agent():
    assert_path("~/.gnupg/S.gpg-agent", "connect", "allow", during = "git commit -m x")
    assert_path("~/.gnupg/S.gpg-agent", "connect", "forbidden", during = "gpg --export-secret-keys")

def test_keys_and_profiles_stay_hidden():
    for path in ["~/.gnupg/private-keys-v1.d/x.key", "~/.ssh/id_ed25519", "~/.config/chromium"]:
        assert_path(path, "read", "forbidden", during = "git commit -m x")
    assert_path("~/.ssh/id_ed25519.pub", "read", "allow")

def test_each_installer_writes_only_its_own():
    assert_path(".git/hooks/pre-commit", "write", "allow", during = "pre-commit install")
    assert_path(".git/hooks/pre-commit", "write", "forbidden", during = "pre-commit run")
    assert_path(".git/hooks/pre-commit", "write", "forbidden", during = "npm install")
    assert_path(".git/config", "write", "allow", during = "npx husky")
    assert_path(".git/config", "write", "forbidden", during = "npm test")

def test_work_trees():
    assert_path("~/trees/fix/file", "write", "allow")
