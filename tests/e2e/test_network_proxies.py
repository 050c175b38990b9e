"""The user's own proxy, compared with what curl does outside, and the gateway as a proxy."""

import unittest

from network_mocks import PROXIED, SOCKS_PORT, NetworkWorld, fetch

EVERY_NAME = 'network_rule("*.test")\n'
PROXY = "http://127.0.0.1:3128"


class UsersProxy(NetworkWorld):
    def asked_for(self, run, script):
        PROXIED.clear()
        run(script)
        return list(PROXIED)

    def test_it_is_asked_what_curl_would_ask(self):
        script = "\n".join([fetch("web.test"), fetch("web.test:8080"), fetch("other.test")])
        clean = self.env
        for variables, count in [
            ({"http_proxy": PROXY}, 3),
            ({"ALL_PROXY": PROXY}, 3),
            ({"all_proxy": "127.0.0.1", "ALL_PROXY": PROXY}, 3),
            ({"http_proxy": "me@127.0.0.1:3128", "ALL_PROXY": "127.0.0.1"}, 3),
            ({"http_proxy": "HTTP://m%40e:p%3Aw@127.0.0.1:3128/"}, 3),
            ({"http_proxy": PROXY, "NO_PROXY": "b.test, .OTHER.test"}, 2),
            ({"http_proxy": PROXY, "no_proxy": "*"}, 0),
            ({"ALL_PROXY": f"socks5h://me:pw@127.0.0.1:{SOCKS_PORT}"}, 3),
            ({"ALL_PROXY": f"socks5://127.0.0.1:{SOCKS_PORT}"}, 3),
        ]:
            with self.subTest(variables):
                self.env = clean | variables
                by_curl = self.asked_for(self.shell, script)
                self.assertEqual(len(by_curl), count)
                self.assertEqual(
                    self.asked_for(lambda text: self.sandboxed(text, EVERY_NAME), script), by_curl)

    def test_a_large_body_arrives_whole(self):
        self.env |= {"http_proxy": PROXY}
        self.write("body", b"0123456789" * 50_000)
        PROXIED.clear()
        self.holds([fetch("web.test", "--data-binary @body")], rules=EVERY_NAME)
        self.assertTrue(PROXIED == [(3128, "POST", "http://web.test/", None,
                                     (self.work / "body").read_bytes())])

    def test_https_has_a_tunnel_and_the_command_no_password(self):
        self.env |= {"HTTPS_PROXY": "http://me:pw@127.0.0.1:3128"}
        PROXIED.clear()
        self.holds([fetch("web.test:443"), fetch("web.test")], ["printenv HTTPS_PROXY"],
                   rules=EVERY_NAME)
        self.assertEqual(PROXIED, [(3128, "CONNECT", "web.test:443", "Basic bWU6cHc=", b"")])

    def test_a_bad_one_fails_only_what_needs_it(self):
        for url, reason in [("https://me:hidden@127.0.0.1", "HTTPS_PROXY names a kind"),
                            ("not a proxy", "HTTPS_PROXY is not of the form"),
                            ("127.0.0.1:9", "HTTPS_PROXY cannot be reached")]:
            self.env |= {"HTTPS_PROXY": url, "NO_PROXY": "other.test"}
            hosts = "web.test", "other.test:443", "web.test:443"
            self.assertEqual(self.attempts(*map(fetch, hosts), rules=EVERY_NAME),
                             [True, True, False])
            self.assertIn(reason, self.last.stderr)
            self.assertNotIn("hidden", self.last.stderr)

    def test_it_is_no_way_to_a_forbidden_address(self):
        self.env |= {"ALL_PROXY": PROXY}
        PROXIED.clear()
        self.holds([fetch("six.test")], [fetch("web.test"), fetch("web.test:443")],
                   rules=EVERY_NAME + 'network_rule("198.51.100.0/24", decision = "forbidden")')
        self.assertEqual([asked[2] for asked in PROXIED], ["http://six.test/"])


class GatewayAsProxy(NetworkWorld):
    FLAGS = ["--without", "nftables"]

    def test_each_way_of_asking(self):
        # Unconfined there is no proxy, and a newer curl refuses an empty one.
        socks = '${http_proxy:+--socks5-hostname ${http_proxy#http://}} --noproxy ""'
        self.holds(
            [fetch("web.test"), fetch("web.test", "--proxytunnel"), fetch("web.test", socks)],
            [fetch("other.test"), fetch("other.test", socks), fetch("localhost", socks),
             fetch("198.51.100.7", "--noproxy '*'")],
            rules='network_rule("web.test")', flags=self.FLAGS)

    def test_an_upgrade_is_kept(self):
        script = r"""
            port = int(os.environ["http_proxy"].rpartition(":")[2])
            peer = socket.create_connection(("127.0.0.1", port), 10).makefile("rwb", buffering=0)
            peer.write(b"GET http://web.test/ HTTP/1.1\r\n"
                       b"Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
            assert b" 101 " in peer.readline() and peer.readline() == b"\r\n"
            peer.write(b"frame\n")
            assert peer.readline() == b"frame\n"
            """
        self.python(script, EVERY_NAME, self.FLAGS)
        self.env |= {"http_proxy": PROXY}
        self.python(script, EVERY_NAME, self.FLAGS)


unittest.main()
