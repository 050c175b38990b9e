"""Each function of `@std//tools.star` with its real program, and what `init` offers of them."""

import os
import shlex
import shutil
import subprocess
import unittest

from support.world import IS_ROOT, NOBODY, World, own_network

own_network()

# Installs hooks by the same steps as husky 9, which Debian does not have.
HUSKY = """\
    #!/bin/sh -e
    git config core.hooksPath .husky/_
    mkdir -p .husky/_
    printf '#!/bin/sh\\necho hooked >&2\\n' > .husky/_/pre-commit
    chmod +x .husky/_/pre-commit
    """


def using(function, arguments=""):
    return f'load("@std//tools.star", "{function}")\n{function}({arguments})\n'


class Tools(World):
    def run_words(self, command, rules, **options):
        return self.call(*self.run_line(rules), *shlex.split(command), **options)

    def needs(self, rules, command):
        """Fails without the rules, and with them is refused nothing."""
        without = self.run_words(command, "", status=None)
        self.assertNotEqual(without.returncode, 0, command)
        done = self.run_words(command, rules)
        self.assertNotRegex(done.stderr, "vaultc: refused (writing|connecting|the system)")
        return done

    def test_debugging(self):
        rules = using("debugging")
        self.write("a.c", """
            #include <stdlib.h>
            int main(int count, char** words) {
              for (int n = 1; n < count * count; ++n) words[0] = malloc(7);
            }""")
        self.shell("cc -g a.c -o plain; cc -fsanitize=address a.c -o checked")
        self.needs(rules, "./checked")
        self.assertIn("detected memory leaks",
                      self.run_words("./checked leak", rules, status=None).stderr)
        self.assertIn('write(1, "hi', self.needs(rules, "strace -f echo hi").stderr)
        done = self.needs(rules, "gdb -batch -ex 'break main' -ex run -ex 'print count' plain")
        self.assertIn("$1 = 1", done.stdout)
        self.assertIn("not permitted", self.run_words("strace -p 1", rules, status=None).stderr)

    def test_one_command_cannot_trace_another(self):
        session = {"rules": using("debugging"), "flags": ["--session", "s"]}
        self.addCleanup(self.vaultc, "session", "end", "s")
        self.sandboxed("sleep 60 >/dev/null 2>&1 & echo $! > pid", **session)
        seize = "print(libc.ptrace(0x4206, %s, 0, 0))"
        done = self.python(f"""
            other = int(open("pid").read())
            os.kill(other, 0)
            {seize % "other"}
            own = os.spawnlp(os.P_NOWAIT, "sleep", "sleep", "1")
            {seize % "own"}""", **session)
        self.assertEqual(done.stdout.split(), ["-1", "0"])

    def test_signing_with_gpg(self):
        rules = using("git_signing")
        self.addCleanup(self.call, "gpgconf", "--kill", "gpg-agent")
        self.shell("""
            gpg -q --batch --passphrase '' --quick-gen-key 'Tester <tester@example.test>' ed25519
            gpg -q --check-trustdb""")
        commit = "git commit -S --allow-empty -m signed"
        self.assertIn("git_signing()", self.run_words(commit, "", status=None).stderr)
        self.needs(rules, commit)
        self.shell("git verify-commit HEAD")
        self.run_words("git verify-commit HEAD", rules)
        prying = ["cat ~/.gnupg/private-keys-v1.d/*", "gpg -a --export-secret-keys | grep PRIVATE"]
        self.shell(" >/dev/null\n".join(prying))
        self.holds(fails=prying, rules=rules)

    def test_signing_with_ssh(self):
        self.env["SSH_AUTH_SOCK"] = str(self.home / "agent")
        agent = self.enterContext(subprocess.Popen(
            ["ssh-agent", "-D", "-a", self.home / "agent"], stdout=subprocess.PIPE,
            **self.process_options()))
        self.addCleanup(agent.terminate)
        agent.stdout.readline()
        self.shell("""
            ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id; ssh-add -q ~/.ssh/id
            echo "tester@example.test $(cat ~/.ssh/id.pub)" > ~/.ssh/allowed_signers
            git config gpg.format ssh; git config user.signingKey ~/.ssh/id.pub
            git config gpg.ssh.allowedSignersFile ~/.ssh/allowed_signers""")
        self.write(".git/hooks/pre-commit", "#!/bin/sh\n! cat ~/.ssh/id").chmod(0o755)
        self.needs(using("git_signing"), "git commit -S --allow-empty -m signed")
        self.shell("git verify-commit HEAD")
        self.run_words("git verify-commit HEAD", using("git_signing"))
        self.holds(fails=["ssh-add -l"], rules=using("git_signing"))

    @unittest.skipIf("VAULTC_CONDA" in os.environ and not shutil.which("chromium"),
                     "beside environment.yml, scripts/setup does not install Chromium")
    def test_browser(self):
        self.write("~/.config/chromium/Default/Cookies", "private")
        self.write("a.html", "<p id=a></p><script>a.innerText = 6 * 7</script>")
        # On some systems Chromium carries on without this folder.
        self.needs(using("browser"), f"mkdir -p {self.home}/.config/chromium-headless/profile")
        done = self.run_words("chromium --headless --no-sandbox --dump-dom a.html",
                              using("browser"))
        self.assertNotRegex(done.stderr, "vaultc: refused (writing|connecting|the system)")
        self.assertIn(">42<", done.stdout)
        self.holds(fails=["cat ~/.config/chromium/Default/Cookies"], rules=using("browser"))

    def test_worktrees(self):
        rules = using("worktrees", '"../trees"')
        self.needs(rules, "git worktree add --detach ../trees/fix")
        self.holds(["cd ../trees/fix; echo more >> README; git commit -am more"],
                   ["touch ../outside/new"], rules=rules)
        self.assertEqual(self.shell("git -C ../trees/fix log -1 --format=%s"), "more\n")
        self.run_words("git worktree remove ../trees/fix", rules)
        self.assertEqual(len(self.shell("git worktree list").splitlines()), 1)

    def test_pre_commit(self):
        rules = using("git_hooks_install")
        self.write(".pre-commit-config.yaml", "repos: []")
        self.needs(rules, "pre-commit install")
        self.assertIn("pre-commit", (self.work / ".git/hooks/pre-commit").read_text())
        self.holds(fails=["echo >> .git/hooks/pre-commit"], rules=rules)

    def test_husky(self):
        rules = using("git_hooks_install") + 'path_rule("~/.npm")'
        self.write("tool/bin", HUSKY).chmod(0o755)
        self.write("tool/package.json", '{"name": "husky", "version": "9.0.0", "bin": "bin"}')
        self.write("package.json",
                   '{"scripts": {"prepare": "husky"}, "dependencies": {"husky": "file:tool"}}')
        self.run_words("npm install --offline", rules)
        self.assertIn("hooked", self.call("git", "commit", "--allow-empty", "-m", "x").stderr)
        self.needs(rules, "npx --offline husky")
        self.holds(fails=["echo >> .husky/_/pre-commit"], rules=rules)


@unittest.skipUnless(IS_ROOT, "the tests above already ran as an ordinary user")
class ToolsAsOrdinaryUser(Tools):
    user = NOBODY


class Init(World):
    def starter(self):
        (self.work / "rules.star").unlink(missing_ok=True)
        self.vaultc("init")
        self.vaultc("lint")
        self.vaultc("test")
        return (self.work / "rules.star").read_text()

    def reads(self, path):
        done = self.vaultc("check", "rules.star", "--read", path, status=None)
        return done.stdout.split()[0] == "allow"

    def test_it_offers_what_the_project_needs(self):
        self.assertNotIn("tools.star", self.starter())
        self.write("Makefile", "CFLAGS = -fsanitize=address")
        self.write("package.json", '{"devDependencies": {"husky": "9", "playwright": "1"}}')
        self.shell("git config --global commit.gpgSign true; git worktree add -q ../trees/fix")
        text = self.starter()
        for call in "debugging()", "browser()":
            self.assertIn(f"\n{call}\n", text)
        offers = [line[2:] for line in text.splitlines() if line.startswith("# load")]
        self.assertEqual([line.split("; ")[1] for line in offers],
                         ["git_signing()", "git_hooks_install()", 'worktrees("~/trees")'])
        self.write("rules.star", text + "\n".join(offers))
        self.vaultc("test")

    def test_a_compiled_project_may_be_debugged(self):
        self.write("Makefile", "test:\n\tpytest")
        self.assertNotIn("debugging", self.starter())
        self.write("go.mod", "module app")
        self.assertIn("\ndebugging()\n", self.starter())

    def test_git_may_reach_the_remote_and_a_login_is_only_offered(self):
        for url, rule, offer in [
            ("https://me:word@git.test/r", True, 'git_over_https("git.test", port = 443, from_env'),
            ("git@git.test:r", False, 'git_over_ssh("git.test", port = 22)'),
            ("https://*/r", False, ""), ("../r", False, ""),
        ]:
            self.shell(f"git config remote.origin.url '{url}'")
            text = self.starter()
            self.assertEqual("\nnetwork_rule(" in text, rule, url)
            self.assertNotIn("word", text)
            offered = "".join(line[2:] for line in text.splitlines() if line.startswith("# load"))
            self.assertIn(offer, offered)
            self.write("rules.star", text + offered)
            self.vaultc("test")

    def test_a_tracked_env_file_is_not_hidden(self):
        tracked = [".env", "app/[id]/.env", "~/.env"]
        self.shell(f"""
            mkdir -p 'app/[id]' app/i ./~; touch {shlex.join(tracked)} app/i/.env
            git --literal-pathspecs add {shlex.join(tracked)}; git commit -qm more
            git config core.fsmonitor 'touch ran'""")
        self.starter()
        for path in tracked:
            self.assertTrue(self.reads("./" + path), path)
        self.assertFalse(self.reads("app/i/.env"))
        self.assertFalse((self.work / "ran").exists())

    def test_a_broken_index_hides_them_all(self):
        self.shell("touch .env; git add .env; truncate -s 70 .git/index")
        self.assertNotIn("unless", self.starter())


unittest.main()
