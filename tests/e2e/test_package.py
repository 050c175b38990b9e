"""The packages work far from the checkout."""

import unittest

from support.world import BUILT, World


class Package(World):
    def test_each_package_runs_a_command_on_its_embedded_policy(self):
        self.call("cpack", "--config", BUILT.parent / "CPackConfig.cmake", "-B", self.root / "out")
        self.shell(f"cd {self.root}; mkdir tar; dpkg-deb -x out/*.deb deb; tar -xzf out/*.tar.gz -C tar --strip-components 1")
        for prefix in self.root / "deb/usr", self.root / "tar/usr":
            self.assertEqual(self.call(prefix / "bin/vaultc", "run", "--", "cat", "README").stdout, "readme\n")
            self.assertRegex(self.call(prefix / "bin/vaultc", "--version").stdout, r"^vaultc \d+\.\d+\.\d+\n$")
            for name in ["man/man1/vaultc.1", "zsh/vendor-completions/_vaultc", "fish/vendor_completions.d/vaultc.fish", "vaultc/apparmor/vaultc",
                         "doc/vaultc/LICENSE", "doc/vaultc/NOTICES.md", "doc/vaultc/notices/libre2-dev", "doc/vaultc/examples/node.star"]:
                self.assertTrue((prefix / "share" / name).stat().st_size, name)
        complete = f"source {prefix}/share/bash-completion/completions/vaultc; COMP_WORDS=(vaultc compile --target sea); COMP_CWORD=3; _vaultc vaultc sea --target; echo $COMPREPLY"
        self.assertEqual(self.call("bash", "-c", complete).stdout, "seatbelt\n")


unittest.main()
