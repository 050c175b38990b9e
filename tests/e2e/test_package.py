"""The packages work far from the checkout."""

import unittest

from support.world import BUILT, World

SHARED_FILES = [
    "man/man1/vaultc.1",
    "zsh/vendor-completions/_vaultc",
    "fish/vendor_completions.d/vaultc.fish",
    "vaultc/apparmor/vaultc",
    "doc/vaultc/LICENSE",
    "doc/vaultc/NOTICES.md",
    "doc/vaultc/notices/libre2-dev",
    "doc/vaultc/notices/libstdc++6",
    "doc/vaultc/examples/node.star",
]


class Package(World):
    def check_installation(self, prefix):
        program = prefix / "bin/vaultc"
        self.assertEqual(self.call(program, "run", "--", "cat", "README").stdout, "readme\n")
        self.assertRegex(self.call(program, "--version").stdout, r"^vaultc \d+\.\d+\.\d+\n$")
        policy = self.write("~/policy.star", """
            defaults(command = "allow")
            network_rule("api.test")
            request_rule("api.test", "DELETE")""")
        self.assertIn("BEGIN CERTIFICATE", self.call(
            program, "run", policy, "--", "cat", "/dev/vaultc/authorities.pem").stdout)
        for name in SHARED_FILES:
            self.assertTrue((prefix / "share" / name).stat().st_size, name)
        complete = f"""
            source {prefix}/share/bash-completion/completions/vaultc
            COMP_WORDS=(vaultc compile --target sea); COMP_CWORD=3
            _vaultc vaultc sea --target; echo $COMPREPLY"""
        self.assertEqual(self.call("bash", "-c", complete).stdout, "seatbelt\n")

    def test_each_package_runs_a_command_on_its_embedded_policy(self):
        self.call("cpack", "--config", BUILT.parent / "CPackConfig.cmake", "-B", self.root / "out")
        self.shell(f"""
            cd {self.root}; dpkg-deb -x out/*.deb deb
            mkdir tar; tar -xzf out/*.tar.gz -C tar --strip-components 1""")
        self.check_installation(self.root / "deb/usr")
        self.check_installation(self.root / "tar/usr")

        depends = self.shell(f"dpkg-deb --field {self.root}/out/*.deb Depends")
        self.assertIn("bubblewrap", depends)
        self.assertIn("libssl3", depends)


unittest.main()
