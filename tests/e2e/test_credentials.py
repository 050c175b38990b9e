"""Credential and request rules in the sandbox, against a TLS mock."""

import base64
import hashlib
import json
import os
import subprocess
import time
import unittest
from pathlib import Path

from support.world import IS_ROOT, NOBODY, SECRET, SUCCESS, VAULTC_FAILED, Terminal, eventually
from tls_mocks import (ADDRESS, EXPIRED_PORT, FOLDER, GO_ON, HASTY_PORT, HUNG_UP, PROXY_PORT, SEEN,
                       STRANGER_PORT, TUNNELS, WRONG_NAME_PORT, TlsWorld)

HOSTS = 'network_rule("*.test")\n'
TOKEN = HOSTS + 'credential_rule("api.test", from_env = "MADEUP_TOKEN", port = "*")\n'
CURL = 'curl -sS -m 20 -H "Authorization: Bearer $MADEUP_TOKEN"'
CURL_HTTP_ERROR, CURL_COULD_NOT_RECEIVE = 22, 56
SENT = f"Bearer {SECRET}"
NO_DELETING = HOSTS + """request_rule("api.test", "DELETE", "/repos/**", justification = "Ask Ada.",
    port = [80, 443], unless = [("*", "/repos/scratch")])\n"""


def sourced(source):
    return HOSTS + f'credential_rule("api.test", {source}, name = "MADEUP_TOKEN")\n'


def helpers_of(world):
    """The /proc folders of the vault-gateway processes that a test started."""
    def is_ours(process):
        try:
            command_line = (process / "cmdline").read_bytes()
            return command_line.startswith(bytes(world.root / "vault-gateway"))
        except OSError:
            return False
    return list(filter(is_ours, Path("/proc").glob("[0-9]*")))


class Basics(TlsWorld):
    def test_the_host_gets_what_the_command_cannot_print(self):
        look = "env; cat /proc/*/environ /proc/*/cmdline /dev/vaultc/* || true"
        self.assertIn(SECRET, self.call("sh", "-c", look, may_show_secret=True).stdout)
        for flags in [], self.session(), ["--without", "nftables"], ["--explain"]:
            SEEN.clear()
            done = self.sandboxed(f"""{CURL} https://api.test/a https://api.test/b
                curl -sS -u "me:$MADEUP_TOKEN" https://api.test/; {look}""", TOKEN, flags)
            basic = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
            self.assertEqual(self.authorizations(), [SENT, SENT, basic])
            self.assertNotIn("PRIVATE KEY", done.stdout)
            self.assertEqual(helpers_of(self), [])

    def test_a_request_rule_refuses_with_its_reason(self):
        for flags in [], self.session(), ["--without", "nftables"]:
            SEEN.clear()
            done = self.sandboxed("""
                for url in https://api.test/repos/a http://api.test/repos/a \\
                        https://api.test/repos/scratch; do
                    curl -sS -w '%{http_code}\\n' -X DELETE $url
                done""", NO_DELETING, flags)
            refusal = r"vaultc: .*policy.star:3, request_rule\(.*Ask Ada.\n403\n"
            self.assertRegex(done.stdout, rf"^({refusal}){{2}}served\n200\n$")
            self.assertIn("refused DELETE api.test:443/repos/a: it is forbidden by", done.stderr)
            self.assertEqual(SEEN, [("DELETE", "/repos/scratch", None)])


if IS_ROOT:
    class BasicsAsOrdinaryUser(Basics):
        user = NOBODY


class Credentials(TlsWorld):
    def test_only_its_own_host_over_tls_and_only_in_headers(self):
        done = self.sandboxed(f"""
            {CURL} https://other.test/ http://api.test/
            {CURL} --location-trusted https://api.test/away
            {CURL} -H 'Host: other.test' https://api.test/
            curl -sS -d "$MADEUP_TOKEN" https://api.test/mirror "https://api.test/?$MADEUP_TOKEN"
            """, TOKEN)
        self.assertEqual([path for _, path, sent in SEEN if SECRET in f"{path}{sent}"], ["/away"])
        self.assertEqual(len(SEEN), 6)
        self.assertIn("its Host header does not name the host", done.stderr)

    def test_a_server_that_cannot_be_verified_gets_nothing(self):
        # Newer OpenSSL signs no certificate that expires earlier.
        expiry = (FOLDER / "expired.crt").stat().st_mtime
        eventually(lambda: time.time() > expiry + 1, "the certificate expired")
        for port, why in [(WRONG_NAME_PORT, "hostname mismatch"), (EXPIRED_PORT, "has expired"),
                          (STRANGER_PORT, "local issuer"), (80, "")]:
            done = self.sandboxed(f"{CURL} -k -w '%{{http_code}}' https://api.test:{port}/", TOKEN)
            self.assertRegex(done.stdout, f"could not be verified: .*{why}.*\n502$")
        self.assertEqual(SEEN, [])
        del self.env["SSL_CERT_FILE"]
        done = self.sandboxed(f"{CURL} https://api.test/", TOKEN)
        self.assertIn("could not be verified", done.stderr)
        self.shell(f"mkdir ~/certs; cp {FOLDER}/ca.crt ~/certs; openssl rehash ~/certs")
        self.env["SSL_CERT_DIR"] = str(self.home / "certs")
        self.sandboxed(f"{CURL} https://api.test/", TOKEN)
        self.assertEqual(self.authorizations(), [SENT])

    def test_the_authority_is_new_and_limited_and_other_hosts_are_not_opened(self):
        self.env["CURL_CA_BUNDLE"] = str(self.write("~/mine.pem", (FOLDER / "ca.key").read_text()))
        show = """
            openssl x509 -noout -text -in $NODE_EXTRA_CA_CERTS
            cat $CURL_CA_BUNDLE | grep KEY- || true
            for host in api.test other.test; do
                env -i curl -v https://$host/ 2>&1 | grep issuer:
            done"""
        first, second = (self.sandboxed(show, TOKEN).stdout for _ in range(2))
        self.assertRegex(first, r"Name Constraints: critical\s+"
                         r"Permitted:\s+DNS:api.test\s+DNS:invalid\s+IP:0.0.0.0/")
        self.assertRegex(first, r"issuer: CN=vaultc launch \w+\n.*issuer: CN=ca\n$")
        self.assertNotIn("PRIVATE", first)
        self.assertNotEqual(first, second)

    def test_an_address_and_the_loopback_can_be_named(self):
        for host, urls in [(ADDRESS, [ADDRESS]), ("localhost", ["localhost", "127.0.0.1"])]:
            SEEN.clear()
            self.sandboxed("\n".join(f"{CURL} https://{url}/" for url in urls), f"""
                network_rule("{host}", port = 443)
                credential_rule("{host}", from_env = "MADEUP_TOKEN")""")
            self.assertEqual(self.authorizations(), [SENT] * len(urls))

    def test_a_file_or_a_variable_that_is_a_source_is_hidden(self):
        self.write("token", f"\ufeff{SECRET}\r\n")
        self.env["HARMLESS"] = SECRET
        done = self.sandboxed("cat token; echo $HARMLESS", may_show_secret=True)
        self.assertIn(SECRET, done.stdout)
        self.sandboxed(f"cat token || true; {CURL} https://api.test/",
                       sourced('from_file = "token"'))
        self.sandboxed(f"env; {CURL} https://api.test/",
                       sourced('from_env = "HARMLESS"') + 'env_rule("HARMLESS")')
        self.assertEqual(self.authorizations(), [SENT] * 2)
        self.sandboxed("cat token || true; env",
                       sourced('from_file = "token", when = ["gh"]')
                       + sourced('from_env = "HARMLESS", when = ["gh"]'))

    def test_a_command_runs_outside_once_and_only_when_needed(self):
        self.write("~/bin/get-token", """\
            #!/bin/sh
            pwd >> ~/outside/runs; cat ~/.ssh/key; cat ~/.ssh/key >&2""").chmod(0o755)
        for name in "get-token", "cat":
            self.write(f"bin/{name}", "#!/bin/sh\necho planted").chmod(0o755)
        self.env["PATH"] = f"{self.work}/bin:{self.home}/bin:{self.env['PATH']}"
        rules = sourced('from_command = "get-token"') + 'request_rule("api.test", "DELETE")\n'
        self.sandboxed(f"curl -sS https://api.test/; {CURL} -X DELETE https://api.test/", rules)
        self.assertFalse((self.home / "outside/runs").exists())
        self.sandboxed(f"{CURL} https://api.test/ & {CURL} https://api.test/; wait", rules)
        self.assertEqual((self.home / "outside/runs").read_text(), "/\n")
        self.assertEqual(self.authorizations(), [None, SENT, SENT])
        self.sandboxed(f"{CURL} -f https://api.test/",
                       'path_rule("token", decision = "forbidden")\n'
                       + sourced(f'from_command = ["cat", "{self.write("token", SECRET)}"]'))
        done = self.sandboxed(f"{CURL} https://api.test/",
                              rules + 'path_rule("~/bin", when = ["make"])')
        self.assertIn("is in no folder on PATH that commands cannot write", done.stderr)

    def test_a_source_may_be_slower_than_the_server_and_is_shared_by_its_rules(self):
        slow = "echo >> ~/outside/runs; sleep 1; cat ~/.ssh/key"
        source = f'from_command = ["sh", "-c", "{slow}"], port = {HASTY_PORT}'
        self.sandboxed(f"{CURL} https://api.test:{HASTY_PORT}/ https://other.test:{HASTY_PORT}/",
                       sourced(source) + sourced(source).replace("api.test", "other.test"))
        self.assertEqual(self.authorizations(), [SENT] * 2)
        self.assertEqual((self.home / "outside/runs").read_text(), "\n")

    def test_a_missing_secret_names_its_rule(self):
        self.write("~/two", f"{SECRET}\nInjected: yes\n")
        self.write("~/empty", "\n")
        self.write("~/long", "a" * 20000)
        self.write("~/wide", SECRET.encode("utf-16"))
        self.shell("ln -s ~/.ssh/key link")
        for source, why in [
                ('from_env = "UNSET"', "UNSET is not set"),
                ('from_file = "~/none"', "no file ~/none"),
                ('from_file = "~/two"', "several lines"),
                ('from_file = "~/empty"', "it is empty"),
                ('from_file = "link"', "through a link"),
                ('from_file = "~/long"', "longer than 16 KiB"),
                ('from_file = "~/wide"', "UTF-16"),
                ('from_command = ["sh", "-c", "kill -KILL $$"]', "killed.* 60 seconds"),
                ('from_command = ["sh", "-c", "cat ~/.ssh/key; exit 3"]', "`sh` exited with 3"),
                (f'from_command = ["sh", "{self.work}/get"]', "could have written")]:
            done = self.sandboxed(f"{CURL} --fail-with-body https://api.test/", sourced(source),
                                  status=CURL_HTTP_ERROR)
            for said in done.stdout, done.stderr:
                self.assertRegex(said, rf"policy.star:3, credential_rule\(.*has no secret: .*{why}")
        self.assertEqual(SEEN, [])

    def test_only_a_trusted_policy_has_one_but_any_may_restrict(self):
        self.write("~/.config/vault/rules.star", 'defaults(command = "allow")\n' + HOSTS)
        rule = ('credential_rule("{}", from_env = "MADEUP_TOKEN")\n'
                'request_rule("api.test", "DELETE")')
        script = self.write("~/script", f"{CURL} https://api.test/ https://other.test/; "
                            f"{CURL} -X DELETE https://api.test/")

        def hosts_with_the_secret():
            SEEN.clear()
            self.vaultc("run", "--", "sh", script)
            return [sent == SENT for sent in self.authorizations()]

        self.write("rules.star", rule.format("api.test"))
        self.assertEqual(hosts_with_the_secret(), [False, False])
        self.assertIn('credential_rule("api.test"', self.vaultc("trust", "--yes").stdout)
        self.assertEqual(hosts_with_the_secret(), [True, False])
        self.write("rules.star", rule.format("other.test").splitlines()[0])
        self.assertEqual(hosts_with_the_secret(), [False, False])

    def test_it_follows_its_command_and_outlasts_it_in_a_session(self):
        rules = HOSTS + 'credential_rule("api.test", from_env = "MADEUP_TOKEN", when = ["bash"])'
        self.write("mine", f"{CURL} https://api.test/mine")
        self.write("theirs", f"{CURL} https://api.test/theirs")
        for flags in [], self.session():
            SEEN.clear()
            self.call(*self.run_line(rules, flags)[:-1], "--shell", "bash mine && sh theirs")
            self.assertEqual([(path, sent == SENT) for _, path, sent in SEEN],
                             [("/mine", True), ("/theirs", False)])

        SEEN.clear()
        self.sandboxed(f"""echo $MADEUP_TOKEN > /tmp/stand-in; mkfifo /tmp/go
            (read word < /tmp/go; {CURL} https://api.test/later) >/dev/null 2>&1 &""",
                       rules, flags, ["bash"])
        self.sandboxed(f"""
            MADEUP_TOKEN=$(cat /tmp/stand-in)
            {CURL} https://api.test/stolen
            echo > /tmp/go""", rules, flags)
        eventually(lambda: len(SEEN) == 2, "the command that was left running sent its request")
        self.assertEqual([(path, sent == SENT) for _, path, sent in SEEN],
                         [("/stolen", False), ("/later", True)])
        eventually(lambda: not helpers_of(self), "vault-gateway ended")
        log = self.vaultc("log", "--session", "one", "--format", "json").stdout
        self.assertIn("credential", [json.loads(line)["event"] for line in log.splitlines()])

    def test_vault_gateway_is_confined_and_starts_only_when_needed(self):
        for rules, count in [(HOSTS, 0), (TOKEN.replace("*.test", "other.test"), 0), (TOKEN, 1)]:
            with subprocess.Popen([*self.run_line(rules), "cat"],
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  bufsize=0, **self.process_options()) as running:
                running.stdin.write(b"\n")
                running.stdout.read(1)
                states = [(helper / "status").read_text() for helper in helpers_of(self)]
            self.assertEqual(len(states), count)
        self.assertRegex(states[0], r"(?s)CapEff:\t0+\n.*NoNewPrivs:\t1\nSeccomp:\t2\n")
        self.sandboxed(f"touch {self.root}/new; ! touch {self.root}/vault-gateway",
                       TOKEN + f'path_rule("{self.root}")')
        os.remove(self.root / "vault-gateway")
        done = self.sandboxed("true", TOKEN, status=VAULTC_FAILED)
        self.assertIn("need vault-gateway", done.stderr)


class Http(TlsWorld):
    def test_bodies_pass_whole_in_both_directions(self):
        data = os.urandom(1 << 20) * 12
        self.write("data", data)
        done = self.sandboxed(f"""
            {CURL} -T data -H 'Expect: 100-continue' --expect100-timeout 60 https://api.test/digest
            echo
            {CURL} -T - https://api.test/digest < data; echo
            {CURL} --data-binary @data https://api.test/mirror | (sleep 0.1; sha256sum)""", TOKEN)
        self.assertEqual(done.stdout.split()[:3], [hashlib.sha256(data).hexdigest()] * 3)

    def test_events_websockets_and_pipelines(self):
        done = self.python(r"""
            import ssl
            from urllib.request import urlopen
            events = urlopen("https://api.test/events")
            print(events.read(9), urlopen("https://api.test/go-on").status, events.read())

            def exchange(text, protocols=("h2", "http/1.1")):
                context = ssl.create_default_context()
                context.set_alpn_protocols(protocols)
                plain = socket.create_connection(("api.test", 443))
                peer = context.wrap_socket(plain, server_hostname="api.test")
                peer.sendall(text.replace("$", "HTTP/1.1\r\nHost: api.test\r\nX-Api-Key: "
                                          + os.environ["MADEUP_TOKEN"] + "\r\n").encode())
                return peer.selected_alpn_protocol(), peer.makefile().read()

            print(exchange("GET /socket $Connection: Upgrade\r\nUpgrade: websocket\r\n\r\nframe\n"))
            pipeline = "GET /1 $\r\nGET /2 $\r\nDELETE /repos/a $\r\nGET /3 $\r\n"
            print(exchange(pipeline)[1].count("HTTP/1.1 "))
            for bad in "Content-Length: 0\r\nContent-Length: 0", "A: " + "a" * 70000:
                print(exchange(f"POST / ${bad}\r\n\r\n")[1][:12])
            try:
                exchange("", ["h2"])
            except ssl.SSLError as error:
                print("protocol" in str(error))""", TOKEN + NO_DELETING)
        self.assertRegex(done.stdout, r"^b'data: 1\\n\\n' 200 b'data: 2\\n\\n'\n"
                                      r"\('http/1.1', 'HTTP/1.1 101 .*FRAME\\n'\)\n3\n"
                                      r"(HTTP/1.1 400\n){2}True\n$")
        self.assertEqual(SEEN[2:], [("GET", path, SECRET) for path in ["/socket", "/1", "/2"]])
        self.assertIn("does not offer HTTP/1.1", done.stderr)

    def test_a_client_that_has_finished_sending_still_gets_its_answer(self):
        done = self.python(r"""
            peer = socket.create_connection(("api.test", 80))
            peer.sendall(b"GET / HTTP/1.1\r\nHost: api.test\r\n\r\n")
            peer.shutdown(socket.SHUT_WR)
            print(peer.makefile().read())""", NO_DELETING)
        self.assertIn("served", done.stdout)

    def test_a_download_that_breaks_off_does_not_pass_for_whole(self):
        done = self.sandboxed(f"{CURL} https://api.test/broken", TOKEN,
                              status=CURL_COULD_NOT_RECEIVE)
        self.assertEqual(done.stdout, "part")

    def test_many_connections_beside_one_that_never_finishes(self):
        self.python(r"""
            import http.client, ssl
            context = ssl.create_default_context(cafile=os.environ["NODE_EXTRA_CA_CERTS"])
            peers = [http.client.HTTPSConnection("api.test", context=context) for _ in range(100)]
            peers[0].connect()
            token = os.environ["MADEUP_TOKEN"]
            peers[0].send(f"GET / HTTP/1.1\r\nHost: api.test\r\nX-Api-Key: {token}".encode())
            for _ in range(2):
                for peer in peers[1:]: peer.request("GET", "/")
                for peer in peers[1:]: assert peer.getresponse().read() == b"served\n"
            """, TOKEN)
        self.assertEqual(self.authorizations(), [None] * 198)

    def test_through_the_users_proxy(self):
        self.env["https_proxy"] = f"http://127.0.0.1:{PROXY_PORT}"
        self.sandboxed(f"{CURL} https://api.test/", TOKEN)
        self.assertEqual((TUNNELS, self.authorizations()), (["api.test:443"], [SENT]))

    def test_a_prompt_asks_once_for_each_request_however_long_the_answer_takes(self):
        rules = HOSTS + 'request_rule("api.test", "PUT", decision = "prompt")'
        done = self.sandboxed("curl -sS -X PUT https://api.test/a", rules)
        self.assertIn("needs approval", done.stdout)
        self.write("script", """
            curl -sS https://api.test/impatient --next -X PUT https://api.test/a?1 \\
            https://api.test/a?2 https://api.test/b""")
        for flags in [], self.session():
            for record in SEEN, GO_ON, HUNG_UP:
                record.clear()
            terminal = Terminal(self, *self.run_line(rules, flags), "sh", "script")
            terminal.expect("send PUT api.test:443/a (")
            GO_ON.set()
            self.assertTrue(HUNG_UP.wait(20))
            terminal.send("y\n")
            terminal.expect("send PUT api.test:443/b (")
            terminal.send("n\n")
            terminal.expect("needs approval")
            self.assertEqual(terminal.wait(), SUCCESS)
            self.assertEqual([path for _, path, _ in SEEN], ["/impatient", "/a?1", "/a?2"])


unittest.main()
