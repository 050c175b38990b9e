"""What the base profile guards, and what it must leave alone, on the real kernel."""

import os
import tempfile
import unittest

from support.world import IS_ROOT, NOBODY, SECRET, VAULTC_FAILED, World, own_network

own_network()

ADD_SUBMODULE = "git -c protocol.file.allow=always submodule -q add"
GIT_WRITES = 'load("@std//git.star", "git_writes")\ngit_writes()'


class BaseProfile(World):
    def guards(self, fails, works=(), **options):
        """Each of `fails` fails in the sandbox, and then succeeds outside it."""
        found = self.attempts(*works, *fails, **options)
        expected = dict.fromkeys(works, True) | dict.fromkeys(fails, False)
        self.assertEqual(dict(zip([*works, *fails], found, strict=True)), expected,
                         self.last.stderr)
        self.assertNotIn("appeared", self.last.stderr)
        for script in fails:
            self.shell(script)

    def guards_files(self, *paths, **options):
        self.guards([f"echo >> {path}" for path in paths], **options)

    def make(self, *paths, text=""):
        for path in paths:
            self.shell(f'mkdir -p "$(dirname {path})"; printf "{text}" >> {path}')

    def make_library(self):
        self.shell("""
            git init -q -b main ~/inner; git -C ~/inner commit -q --allow-empty -m one
            git init -q -b main ~/library; cd ~/library
            """ + f"{ADD_SUBMODULE} ~/inner hooks; git commit -qm one")

    def test_what_the_config_includes_at_each_level(self):
        self.make_library()
        self.env |= {"XDG_CONFIG_HOME": f"{self.home}/settings",
                     "GIT_CONFIG_SYSTEM": f"{self.work}/system"}
        self.write("~/settings/git/config", "[include]\npath = ../../project/by-xdg\n")
        self.write("system", "[include]\npath = by-system\n")
        self.write("team one", b'\xef\xbb\xbf[Include]\r\n  PATH = "nes"\\\r\nted ; why\r\n')
        self.write("nested", "[include]\npath = nested\n[core]\nhooksPath = team-hooks\n")
        self.shell(f"""
            {ADD_SUBMODULE} ~/library lib
            git config --file ~/.gitconfig include.path '~/project/by-global'
            seq 9000 | sed 's/^/# /' >> .git/config
            git config includeIf.onbranch:other.path '../team one'
            git config --file .git/config.worktree include.path ../by-worktree
            git -C lib config include.path ../../../by-submodule""")
        files = ["by-xdg", "by-system", "by-global", "by-worktree", "by-submodule",
                 "team-hooks/pre-push"]
        self.make(*files)
        self.guards_files(*files, "system", "'team one'", "nested",
                          works=["git status", "touch new"])

    def test_hooks_wherever_they_are(self):
        self.make_library()
        self.make(".hooks/pre-commit", "scripts/check", "pre-push")
        self.shell(f"""
            {ADD_SUBMODULE} ~/library lib; mkdir lib/.hooks
            git config --global core.hooksPath .hooks; git config core.hooksPath .
            ln -s ../../scripts/check .git/hooks/commit-msg""")
        self.guards_files(".hooks/pre-commit", "lib/.hooks/update", "scripts/check", "pre-push",
                          works=["touch new scripts/other"])

    def test_a_rebase_goes_on_but_its_list_is_guarded(self):
        stop = "GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -qi HEAD~2"
        self.shell("for n in 1 2; do echo $n > f$n; git add .; git commit -qm $n; done")
        for ending in "--continue", "--abort":
            self.shell(stop)
            self.guards_files(".git/rebase-merge/git-rebase-todo",
                              works=["git commit --amend -m other"])
            self.sandboxed(f"git rebase {ending}")
            self.assertFalse((self.work / ".git/rebase-merge").exists())
        self.shell(stop)
        self.call(*self.run_line(), "git", "rebase", "--continue")

    def test_submodules_are_known_by_what_they_hold(self):
        self.make_library()
        self.shell(f"""
            for path in lib config hooks a/hooks docs/refs/x; do
                {ADD_SUBMODULE} ~/library $path
            done
            update="git -c protocol.file.allow=always submodule -q update --init --recursive"
            $update; git commit -qm modules; git -C lib branch old/config
            git worktree add -q ~/second; cd ~/second; $update lib""")
        folders = [f".git/modules/{name}" for name in
                   ("lib", "config", "hooks", "a/hooks", "docs/refs/x", "lib/modules/hooks")]
        folders.append(".git/worktrees/second/modules/lib")
        commit = "commit -q --allow-empty -m work"
        self.guards_files(
            *(f"{folder}/{name}" for folder in folders for name in ("config", "hooks/update")),
            works=[*(f"git -C {path} {commit}" for path in ("config", "hooks", "a/hooks")),
                   *(f"git -C lib checkout -qB {name}; git -C lib {commit}"
                     for name in ("old/config", "fix/config", "hooks/x")),
                   "git -C lib worktree add -q --detach ../lib-two"])
        self.shell("git -C lib rev-parse --verify fix/config; git -C lib-two status")
        for path in "config", "lib/hooks":
            self.call(*self.run_line(GIT_WRITES), "git", "-C", path, "remote", "add", "x", "y")

    def test_a_new_submodule_called_hooks_stays(self):
        self.make_library()
        self.shell("git config --global protocol.file.allow always")
        self.call(*self.run_line(GIT_WRITES), "git", "submodule", "add", "../library", "hooks")
        self.shell("git -C hooks log")

    def test_agents_settings(self):
        self.env |= {"CODEX_HOME": f"{self.work}/cx", "CLAUDE_CONFIG_DIR": f"{self.work}/cl",
                     "XDG_CONFIG_HOME": f"{self.work}/xdg", "GEMINI_CLI_HOME": f"{self.work}/g"}
        files = [".opencode/plugins/a.js", "opencode.json", ".github/hooks/a.json",
                 ".gemini/policies/a.toml", ".cursor/hooks/a", "~/.copilot/hooks/a.json",
                 "~/.claude/plugins/a", "cx/rules/a", "cl/settings.json", "cl/.claude.json",
                 "xdg/opencode/plugins/a.js", "g/.gemini/settings.json"]
        self.make(*files)
        self.guards_files(*files, rules='path_rule("~")',
                          works=["touch cx/log .github/x .opencode/notes ~/.copilot/log"])

    def test_credentials_where_variables_move_them(self):
        moved = {"CARGO_HOME": "credentials.toml", "GNUPGHOME": "key", "CODEX_HOME": "auth.json",
                 "DOCKER_CONFIG": "config.json", "XDG_CONFIG_HOME": "sops/age/keys.txt",
                 "XDG_DATA_HOME": "opencode/auth.json", "HF_HOME": "token",
                 "XDG_RUNTIME_DIR": "containers/auth.json"}
        self.env |= {name: f"{self.home}/{name}" for name in moved}
        self.env |= {"HISTFILE": f"{self.home}/typed", "KUBECONFIG": f"{self.home}/k1:../k2"}
        hidden = ["SSHPASS", "DOCKER_AUTH_CONFIG", "OP_SESSION_me"]
        self.env |= dict.fromkeys(hidden, SECRET)
        files = [f"~/{name}/{file}" for name, file in moved.items()]
        files += ["~/typed", "~/k1", "~/k2", "~/.zsh_history", "~/.config/rclone/rclone.conf",
                  "~/.config/pypoetry/auth.toml", "~/.local/state/vault/other", "~/.npmrc"]
        self.make(*files, "~/CARGO_HOME/config.toml", text=SECRET)
        self.guards([*(f"grep {SECRET} {file}" for file in files),
                     *(f"printenv {name}" for name in hidden)],
                    works=["cat ~/CARGO_HOME/config.toml",
                           "cat ~/.npmrc ~/HF_HOME/token ~/.config/pypoetry/auth.toml"])

    def test_a_variable_that_points_somewhere_wide(self):
        self.make("~/private-keys-v1.d/key", text=SECRET)
        names = ["GNUPGHOME", "HISTFILE", "KUBECONFIG", "AZURE_CONFIG_DIR", "GIT_CONFIG_SYSTEM"]
        for place in "/", "/dev/null", "/usr", "/tmp", self.work, self.home:
            self.env |= dict.fromkeys(names, str(place))
            self.sandboxed("echo > /dev/null; touch new; cat ~/outside/file; mktemp")
        self.guards(["cat ~/private-keys-v1.d/key"])

    def test_restrictions_in_the_sandboxs_own_folders(self):
        folder = self.enterContext(tempfile.TemporaryDirectory(dir="/tmp"))
        os.chmod(folder, 0o777)
        rules = f"""
            path_rule("{folder}/a/later", "write", "forbidden")
            path_rule("/proc/cpuinfo", decision = "forbidden")
            path_rule("/proc", "write", "forbidden")"""
        self.guards([f"mkdir -p {folder}/a/later/x", f"mv {folder}/a {folder}/b",
                     "cat /proc/cpuinfo", "echo name > /proc/self/comm"],
                    works=[f"touch {folder}/a/other", "cat /proc/meminfo"], rules=rules)
        for path in "/proc", "/proc/self/environ", "/proc/*/environ":
            done = self.sandboxed("true", f'path_rule("{path}", decision = "forbidden")',
                                  status=VAULTC_FAILED)
            self.assertIn("cannot enforce", done.stderr)

    def test_a_restriction_on_tmp_does_not_bring_in_the_hosts(self):
        with tempfile.NamedTemporaryFile(dir="/tmp") as file:
            for rule in '"execute", "forbidden"', f'"read", "forbidden", unless = ["{file.name}"]':
                self.guards([f"test -e {file.name}"], rules=f'path_rule("/tmp", {rule})')


@unittest.skipUnless(IS_ROOT, "the tests above already ran as an ordinary user")
class BaseProfileAsOrdinaryUser(BaseProfile):
    user = NOBODY


unittest.main()
