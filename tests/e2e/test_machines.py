"""vaultc in containers and on older systems: it works, or says what is weaker."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from support import containers
from support.hooks import HookWorld
from support.world import (IS_ROOT, KILLED, LAYER_MISSING, NOBODY, REFUSED, SECRET, VAULTC_FAILED,
                           World, eventually, own_network)

own_network()

HIDE_ENV = 'path_rule("**/.env", decision = "forbidden")'
SCRATCH = 'path_rule("~/outside", scratch = True)'
UNDOABLE = 'prefix_rule(["rm"], "prompt", undoable = True)'
CONTAINERS = [sys.executable, "-B", "-S", containers.__file__]


@unittest.skipUnless(IS_ROOT, "it makes a container")
@unittest.skipIf("VAULTC_SANITIZED" in os.environ, "these are about the machine, and take time")
class MachineWorld(HookWorld):
    """Each program of a test runs on `machine`, under a first process that reaps nothing."""

    machine = "plain"
    first_process = None

    def setUp(self):
        World.setUp(self)
        holder = self.enterContext(subprocess.Popen(
            ["unshare", "--pid", "--fork", "--mount-proc", *CONTAINERS, "first", self.machine],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        self.assertEqual(holder.stdout.readline(), "ready\n")
        self.first_process = self.children_of(holder.pid)[0][0]
        self.addCleanup(self.end_sessions)

    def call(self, *argv, **options):
        if not self.first_process:
            return super().call(*argv, **options)
        return super().call("nsenter", "--target", self.first_process, "--pid", "--mount",
                            f"--wdns={self.work}", *CONTAINERS, "enter", self.machine,
                            self.user or 0, *argv, user=0, group=0, **options)

    def children_of(self, parent):
        listing = subprocess.run(["ps", "-o", "pid=,comm=", "--ppid", str(parent)],
                                 capture_output=True, text=True)
        return [line.split() for line in listing.stdout.splitlines()]

    def layers(self, failing):
        """What `doctor` says of each layer, where just these fail."""
        report = self.json("doctor", status=LAYER_MISSING if failing else 0)
        layers = {entry["layer"]: entry for entry in report["layers"]}
        self.assertEqual([name for name in layers if not layers[name]["works"]], failing, layers)
        for name in failing:
            self.assertTrue(layers[name]["remedy"], layers[name])
        return layers


class EveryMachine:
    weaker = ""  # what each launch says
    postures = ["autonomous"]

    def says_once_what_is_weaker(self, done):
        self.assertEqual(done.stderr.count("weaker sandbox: " + self.weaker), 1, done.stderr)

    def test_the_policy_that_init_writes_runs(self):
        self.shell(f"echo {SECRET} > .env; mkdir .devcontainer")
        for posture in self.postures:
            (self.work / "rules.star").unlink(missing_ok=True)
            self.vaultc("init", "--posture", posture, "--agent", "claude")
            self.vaultc("test")
            self.vaultc("trust", "--yes")
            done = self.do("cat README")
            self.assertEqual(done.stdout, "readme\n")
            self.says_once_what_is_weaker(done)

    def test_files_children_and_limits_hold_and_nothing_is_left(self):
        rules = 'prefix_rule(["uname"], "forbidden", children = True)\nlimits(processes = 8)'
        self.holds(["touch new"], ["touch ../outside/new", "cat ../.ssh/key", "uname"], rules=rules)
        self.sandboxed("for i in $(seq 12); do sleep 9 & done; wait", rules, status=KILLED)
        self.assertEqual(self.children_of(self.first_process), [])

    def test_what_a_command_leaves_running_does_not_hold_its_output_open(self):
        self.sandboxed("(sleep 10; touch late) >/dev/null 2>&1 &", flags=self.session())
        self.assertFalse((self.work / "late").exists())

    def test_a_session_leaves_one_orphan_however_many_commands_it_has(self):
        flags = self.session()
        first = self.sandboxed('echo kept > "${TMPDIR:-/tmp}/note"', flags=flags)
        self.assertIn("shares less", first.stderr)
        for _ in range(2):
            done = self.sandboxed('cat "${TMPDIR:-/tmp}/note"', flags=flags)
            self.assertEqual((done.stdout, "shares less" in done.stderr), ("kept\n", False))
        self.assertEqual(len(self.children_of(self.first_process)), 1)


class Docker(EveryMachine, MachineWorld):
    machine = "docker"
    weaker = "without bubblewrap"
    postures = ["paranoid", "cautious", "permissive", "autonomous"]

    def test_with_the_landlock_of_linux_5_15(self):
        done = self.sandboxed("git commit -q --allow-empty -m b", flags=["--landlock-abi", "1"])
        self.assertRegex(done.stderr, "^vaultc: weaker sandbox: without bubblewrap.* renamed .*\n$")

    def test_a_command_starts_in_a_workspace_that_is_elsewhere(self):
        done = self.sandboxed("pwd -P", flags=["--workspace", self.home / "outside"])
        self.assertEqual(done.stdout, f"{self.home}/outside\n")

    def test_doctor(self):
        layers = self.layers(["bubblewrap", "namespaces", "overlays", "sessions", "sandbox"])
        self.assertIn("a command runs", layers["sandbox"]["detail"])
        self.assertIn("sampled", layers["limits"]["detail"])
        self.assertIn("--init", layers["sessions"]["remedy"])

    def test_init_says_what_it_leaves_out(self):
        for flags, policy in ([], "project/rules.star"), (["--user"], ".config/vault/rules.star"):
            self.assertIn("does not hide .env", self.vaultc("init", *flags).stdout)
            self.assertRegex((self.home / policy).read_text(), "# WEAKER: .*\n.*\n# path_rule")

    def test_a_rule_that_needs_a_mount_refuses_once_it_matches_a_file(self):
        rules = HIDE_ENV + '\npath_rule("later", "write", "forbidden")'
        self.assertIn("matches no file yet", self.sandboxed("true", rules, ["--explain"]).stderr)
        for made in "mkdir later", "mkdir -p a/b; touch a/b/.env", "ln -s README .env":
            self.shell(f"rm -rf later a; {made}")
            self.sandboxed("touch ran", rules, status=VAULTC_FAILED)
        self.assertFalse((self.work / "ran").exists())

    def test_what_needs_mounts_is_withheld_and_said(self):
        done = self.sandboxed("! touch ~/outside/new", SCRATCH + "\npublish_port(8000)",
                              ["--explain"])
        self.assertIn("scratch folders are read-only", done.stderr)
        self.assertRegex(done.stderr, r"stricter .*publish_port\(8000\)")
        self.sandboxed("true", flags=["--publish", "8000"], status=VAULTC_FAILED)
        self.call(*self.run_line(UNDOABLE), "rm", "README", status=REFUSED)

    def test_a_checkpoint_is_restored(self):
        self.sandboxed("rm README", flags=["--checkpoint"])
        self.vaultc("undo", "--yes")
        self.assertEqual((self.work / "README").read_text(), "readme\n")

    def test_a_whole_agent_is_refused(self):
        agent = self.write("~/bin/claude", "#!/bin/sh\ntouch ran")
        agent.chmod(0o755)
        done = self.vaultc("agent", "--", agent, status=VAULTC_FAILED)
        self.assertRegex(done.stderr, "only with bubblewrap")
        self.assertFalse((self.work / "ran").exists())


class WithMounts(EveryMachine):
    def test_a_checkpoint_answers_and_is_restored(self):
        self.call(*self.run_line(UNDOABLE), "rm", "README")
        self.vaultc("undo", "--yes")
        self.assertEqual((self.work / "README").read_text(), "readme\n")

    def test_a_whole_agent_runs(self):
        agent = self.write("~/bin/claude", "#!/bin/sh\ntouch ran; ! cat ~/.ssh/key")
        agent.chmod(0o755)
        self.says_once_what_is_weaker(self.vaultc("agent", "--", agent))
        self.assertTrue((self.work / "ran").exists())


class MaskedProc(WithMounts, MachineWorld):
    machine = "docker without its filter"
    weaker = "without a fresh /proc"

    def test_doctor(self):
        self.assertIn("systempaths", self.layers(["fresh /proc", "sessions"])["sessions"]["remedy"])

    def test_a_published_port_stays_with_its_server_and_stops_no_later_command(self):
        rule, flags = "publish_port(8100)", self.session()
        self.sandboxed("timeout 40 python3 -m http.server 8100 >/dev/null 2>&1 &", rule, flags)
        self.sandboxed("true", rule, flags)
        eventually(lambda: self.call("curl", "-s", "localhost:8100/README", status=None).stdout
                   == "readme\n", "the server answered")

    def test_each_command_of_a_session_has_a_layer_for_as_long_as_it_runs(self):
        flags = self.session()
        self.sandboxed("""
            echo layered > ~/outside/file
            (for i in $(seq 600); do [ -e go ] && break; sleep 0.05; done
             cp ~/outside/file copy; mv copy seen) >/dev/null 2>&1 &""", SCRATCH, flags)
        second = self.sandboxed("cat ~/outside/file; touch go", SCRATCH, flags)
        self.assertEqual(second.stdout, "plain\n")
        eventually((self.work / "seen").exists, "the first command went on")
        self.assertEqual((self.work / "seen").read_text(), "layered\n")


class Linux510(WithMounts, MachineWorld):
    machine = "linux 5.10"
    weaker = "without Landlock"

    def test_doctor(self):
        layers = self.layers(["landlock", "overlays", "sessions"])
        self.assertIn("5.12", layers["overlays"]["remedy"])

    def test_scratch_folders_are_read_only_and_it_says_so(self):
        done = self.sandboxed("! touch ~/outside/new", SCRATCH)
        self.says_once_what_is_weaker(done)
        self.assertIn("scratch folders are read-only", done.stderr)

    def test_more_files_are_hidden_than_bubblewrap_is_usually_given(self):
        self.shell("for i in $(seq 80); do mkdir $i; echo secret > $i/.env; done")
        self.holds(["cat README"], ["cat 80/.env"], rules=HIDE_ENV)

    def test_a_replaced_file_is_guarded_again(self):
        self.shell(f"echo {SECRET} > .env")
        script = self.write("~/script", """
            touch ready
            for i in $(seq 600); do
                [ -e go ] && ! cat .env && ! [ -w .git/config ] && exit 0; sleep 0.05
            done
            exit 1""")
        line = " ".join(map(str, self.run_line(HIDE_ENV)))
        self.shell(f"""
            {line} sh {script} &
            for i in $(seq 600); do [ -e ready ] && break; sleep 0.05; done
            git config a.b c; cp .env new; mv new .env; touch go; wait $!""")


class DockerOnLinux510(MachineWorld):
    machine = "docker on linux 5.10"

    def test_nothing_runs_and_each_command_says_why(self):
        self.assertIn("no confined command will run", self.vaultc("init").stdout)
        done = self.sandboxed("touch ran", status=VAULTC_FAILED)
        self.assertIn("neither bubblewrap nor Landlock", done.stderr)
        self.assertFalse((self.work / "ran").exists())
        sandbox = self.json("doctor", status=LAYER_MISSING)["layers"][-1]
        self.assertIn("neither bubblewrap", sandbox["detail"])


class ListenerTaken(MachineWorld):
    machine = "listener taken"

    def test_doctor_and_run_say_that_children_hold_only_at_launch(self):
        self.assertIn("only at launch", self.layers(["supervising"])["supervising"]["detail"])
        done = self.sandboxed("uname", 'prefix_rule(["uname"], "forbidden", children = True)')
        self.assertIn("only at launch", done.stderr)


class Plain(MachineWorld):
    def test_doctor_sees_a_state_folder_on_overlayfs(self):
        self.shell("""
            cd; mkdir -p .local/state below above work
            mount -t overlay -o lowerdir=below,upperdir=above,workdir=work overlay .local/state""")
        self.assertIn("volume", self.layers(["overlays"])["overlays"]["remedy"])

    def test_doctor(self):
        self.assertLessEqual({"overlays", "sessions", "supervising", "limits"},
                             set(self.layers([])))

    def before_bubblewrap(self, line):
        real = Path("/usr/bin/bwrap").resolve()
        self.call("cp", real, self.root / "real")
        stand_in = self.write("~/bwrap", f'#!/bin/sh\n{line}\nexec {self.root}/real "$@"\n')
        stand_in.chmod(0o755)
        self.call("mount", "--bind", stand_in, real)

    def refuse_in_bubblewrap(self, patterns):
        self.before_bubblewrap(
            f'case " $* " in {patterns}) echo "bwrap: Unknown option" >&2; exit 1 ;; esac')

    def hides_the_key(self, *flags):
        self.holds(["touch /tmp/new"],
                   ["cat ../.ssh/key", "touch ../.ssh/new", "test -e ../.ssh/key"], flags=flags)
        self.assertEqual(self.last.stderr.count("weaker"), 0)

    def test_bubblewrap_before_0_5_is_given_no_modes(self):
        self.refuse_in_bubblewrap('*" --perms "* | " --help "')
        self.hides_the_key("--without", "staging")

    def starts_once(self, script, rules=""):
        """Gives bubblewrap's arguments. A second attempt would hide a fault in the first."""
        starts = self.root / "starts"
        self.before_bubblewrap(f'echo "$@" >> {starts}')
        self.sandboxed(script, rules)
        [arguments] = starts.read_text().splitlines()
        self.sandboxed(script, rules, self.session())
        return arguments.split()

    def test_bubblewrap_starts_once_and_is_given_the_mounts_as_one(self):
        arguments = self.starts_once("touch ~/outside/new", SCRATCH)
        self.assertEqual([word for word in arguments if "bind" in word], ["--dev-bind"])

    def test_a_private_file_is_staged_inside_a_hidden_folder(self):
        self.assertIn("--ro-bind-data", self.starts_once("grep -q localhost /etc/hosts", """
            network_rule("a.example.test", port = 443)
            path_rule("/etc", decision = "forbidden", unless = ["/etc/hosts"])"""))

    def test_more_folders_are_partly_hidden_than_there_are_descriptors(self):
        self.shell("for i in $(seq 70); do mkdir -p ~/$i/open; done")
        self.program = self.write("~/few", f'#!/bin/sh\nulimit -n 64; exec {self.program} "$@"')
        self.program.chmod(0o755)
        self.starts_once("ls ~/70/open; ! touch ~/70/new", "\n".join(
            f'path_rule("~/{i}", decision = "forbidden", unless = ["~/{i}/open"])'
            for i in range(1, 71)))

    def test_a_device_may_be_a_link(self):
        self.shell("""
            mkdir ~/dev; mount -t tmpfs none ~/dev; cd ~/dev
            for name in null zero full urandom tty; do : > $name; mount -B /dev/$name $name; done
            ln -s /dev/urandom random; ln -s /proc/self/fd fd; mount --rbind . /dev""")
        self.starts_once("test -c /dev/random")

    def test_dev_has_the_same_names_however_it_is_made(self):
        listings = {self.sandboxed("ls /dev /dev/pts", flags=flags).stdout
                    for flags in ([], ["--without", "staging"], self.session())}
        self.assertEqual(len(listings), 1, listings)

    def test_bubblewrap_makes_the_mounts_if_the_staged_ones_fail(self):
        self.refuse_in_bubblewrap('*" --dev-bind /tmp / "*')
        self.hides_the_key()
        self.sandboxed("touch ~/outside/new", SCRATCH)  # the layers are not given up with them

    def test_mounts_inside_the_workspace_keep_their_own_rights(self):
        self.shell("""mkdir volume shelf; mount -t tmpfs none volume
                      mount -t tmpfs -o ro none shelf""")
        for flags in [], ["--without", "staging"]:
            self.assertEqual(self.attempts("touch volume/new", "touch shelf/new", flags=flags),
                             [True, False])


class DockerAsOrdinaryUser(Docker):
    user = NOBODY
    postures = ["autonomous"]


class MaskedProcAsOrdinaryUser(MaskedProc):
    user = NOBODY


unittest.main()
