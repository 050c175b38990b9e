# The help for every builtin. The editor shows it, and docs/builtins.md is made from it. Nothing
# here runs. An argument whose help starts with "One of" is completed from the strings that follow.
# One that is not listed under `Args:` has the help that it was first given in this file.

## Commands

def prefix_rule(pattern, decision = "allow", match = [], not_match = [], justification = None, canonical_matching = False, *, unless = [], children = False, undoable = False):
    """Decides the commands that start with these words.

    Args:
        pattern: A list of words, lists of alternatives, `glob()`, `regex()`, `any_arg()` and `any_args()`.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`. The strictest matching rule wins.
        match: Commands, as strings or lists, that the rule must match. They are tried as the file loads.
        not_match: Commands that it must not match.
        justification: The reason, shown with a question or a refusal.
        canonical_matching: Whether to ignore Unicode case and composition.
        unless: Patterns for the commands that the rule leaves out.
        children: Whether a restriction also holds for every process that a command starts.
        undoable: Whether a checkpoint may answer its prompt, for a command that can write only the workspace.
    """

def exact_rule(pattern, decision = "allow", match = [], not_match = [], justification = None, canonical_matching = False, *, unless = [], children = False, undoable = False):
    """Decides the commands that are these words and no more.

    Args:
        pattern: As for `prefix_rule`, but the whole command must match.
    """

def unconfined_rule(pattern, decision = "prompt", justification = None):
    """In a trusted policy, lets a command that stands alone run outside the sandbox. Restrictions still apply.

    Args:
        decision: One of `"prompt"` and `"allow"`. `--yes` does not answer this question.
    """

def host_executable(name, paths):
    """Lists the paths, beyond the system's folders, at which an allow for a program holds.

    Args:
        name: The program's name, with no folder.
        paths: Absolute paths that end in that name. Several calls add up.
    """

## Patterns

def glob(text):
    """Matches a whole word by a glob.

    Args:
        text: Such as `"*.txt"`. A `*` crosses `/`.
    """

def regex(text):
    """Matches a whole word by a regular expression.

    Args:
        text: In RE2's syntax, such as `"v[0-9]+"`.
    """

def any_arg():
    """Matches any one word."""

def any_args():
    """Matches any number of words, or none."""

## The sandbox

def network_rule(host, protocol = None, decision = "allow", justification = None, *, port = "*", unless = [], when = None):
    """Decides connections to a host.

    Args:
        host: A name, `*.name`, an address, a CIDR block or `*`.
        protocol: One of `"https"`, `"http"`, `"socks5_tcp"` and `"socks5_udp"`. With no port, an allow for the first two means 443 or 80.
        port: A number, a range such as `"8000-8100"`, a list of those, or `"*"`.
        unless: Hosts that the rule leaves out.
        when: A prefix pattern. The rule then holds only for a command that matches it.
    """

def request_rule(host, method = "*", path = "/**", decision = "forbidden", justification = None, *, port = 443, unless = [], when = None):
    """Decides HTTP requests to a host, by method and path. It opens no host.

    Args:
        host: A name, `*.name` or one address.
        method: Such as `"DELETE"`, a list of those, or `"*"`.
        path: Each segment is a glob, and `**` is any number of segments.
        port: A number, a range such as `"8000-8100"`, a list of those, or `"*"`.
        unless: `(method, path)` pairs that the rule leaves out.
        when: A prefix pattern. The rule then holds only for a command that matches it.
    """

def credential_rule(host, *, from_env = None, from_file = None, from_command = None, name = None, port = 443, when = None):
    """In a trusted policy, lets commands use a secret at one host without seeing it. It opens no host.

    Args:
        host: A name, `*.name` or one address.
        from_env: The variable that holds the secret.
        from_file: The file that holds it.
        from_command: A command that prints it, such as `["gh", "auth", "token"]`.
        name: The variable in which a command finds the stand-in. Left out, it is `from_env`.
        port: A number, a range such as `"8000-8100"`, a list of those, or `"*"`.
        when: A prefix pattern. The rule then holds only for a command that matches it.
    """

def path_rule(path, access = None, decision = "allow", justification = None, *, unless = [], when = None, scratch = False):
    """Decides access to files. A folder covers its contents.

    Args:
        path: Absolute, `~/…`, `$NAME/…` or relative to the workspace. Globs use `*`, `?`, `[a-z]` and `**`.
        access: One of `"read"`, `"write"`, `"execute"` and `"connect"`, or a list. Left out, it is the first three.
        unless: Paths that the rule leaves out.
        scratch: Whether writes go to a layer that is dropped with the launch or its session.
    """

def publish_port(port):
    """In a trusted policy, lets this machine reach a port that a command listens on.

    Args:
        port: A number from 1 to 65535.
    """

def env_rule(name, decision = "allow", justification = None, *, when = None):
    """Decides whether commands see a variable.

    Args:
        name: A variable's name, or a glob.
        decision: One of `"allow"` and `"forbidden"`.
    """

def syscall_rule(name, decision = "allow", justification = None):
    """Decides a Linux system call. A forbidden one fails with `EPERM`.

    Args:
        name: Such as `"ptrace"`.
        decision: One of `"allow"` and `"forbidden"`.
    """

def limits(memory = None, processes = None, seconds = None, when = None):
    """Bounds a command with all that it starts. Of several bounds, the smallest wins.

    Args:
        memory: Bytes, or text such as `"2G"`.
        processes: How many may exist at once.
        seconds: How long it may run. Out of time, `run` exits with 124.
    """

def defaults(command = "prompt", sandbox = "workspace-write", read_outside = True, unlisted_syscall = "errno"):
    """Sets what holds where no rule matches. Only the arguments given count, and the strictest wins.

    Args:
        command: One of `"allow"`, `"prompt"` and `"forbidden"`.
        sandbox: One of `"workspace-write"` and `"read-only"`.
        read_outside: If false, all but the workspace and the system's folders is hidden.
        unlisted_syscall: One of `"errno"` and `"kill"`: what becomes of a call that is not listed.
    """

## Tests

def assert_command(command, decision):
    """In a `test_*` function, fails unless the policy decides a command this way.

    Args:
        command: A list of words, or a string that is split as a shell would.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
    """

def assert_child(command, decision):
    """Fails unless the policy decides a program this way when a running command starts it.

    Args:
        command: A list of words, or a string that is split as a shell would.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
    """

def assert_script(script, decision):
    """Fails unless the policy decides a shell script this way.

    Args:
        script: Its text, with any pipes, lists and redirections.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
    """

def assert_host(host, decision, during = None):
    """Fails unless the policy decides a connection this way.

    Args:
        host: Such as `"example.com:443"`.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
        during: The command whose `when` rules apply.
    """

def assert_request(request, decision, during = None):
    """Fails unless the policy decides an HTTP request this way, by its host too.

    Args:
        request: Such as `"DELETE https://example.com/path"`.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
        during: The command whose `when` rules apply.
    """

def assert_path(path, access, decision, during = None):
    """Fails unless the policy decides an access to a file this way.

    Args:
        path: Absolute, `~/…` or relative.
        access: One of `"read"`, `"write"`, `"execute"` and `"connect"`.
        decision: One of `"allow"`, `"prompt"` and `"forbidden"`.
    """

## Starlark

def abs(x):
    """The number `x` without its sign."""

def all(x):
    """Whether every element of `x` is true."""

def any(x):
    """Whether some element of `x` is true."""

def bool(x = False):
    """Whether `x` is true."""

def bytes(x):
    """The bytes of a string `x`, or of its numbers."""

def chr(x):
    """The character with the code point `x`."""

def dict(pairs = [], **kwargs):
    """A dictionary of `pairs` and of the named arguments, `kwargs`."""

def dir(x):
    """The names of the fields and methods of `x`."""

def enumerate(iterable, start = 0):
    """The elements of `iterable`, each paired with its number, counting from `start`."""

def fail(*args, sep = " "):
    """Stops with an error that says `args`, with `sep` between them."""

def float(x = 0.0):
    """The number or string `x` as a float."""

def getattr(x, name, default = ...):
    """The field or method `name` of `x`. If there is none, `default`, or else an error."""

def hasattr(x, name):
    """Whether `x` has the field or method `name`."""

def hash(x):
    """A hash of the string or bytes `x`, the same on every machine."""

def int(x = 0, base = 10):
    """The number `x`, or the string `x` read in `base`, as an integer."""

def len(x):
    """How many elements `x` has."""

def list(iterable = []):
    """A new list of the elements of `iterable`."""

def max(*args, key = None):
    """The greatest of `args`, or of one iterable, as the function `key` ranks them."""

def min(*args, key = None):
    """The least of `args`, or of one iterable, as the function `key` ranks them."""

def ord(x):
    """The code point of the one character `x`."""

def print(*args, sep = " "):
    """Writes `args` on one line, with `sep` between them."""

def range(start, stop = ..., step = 1):
    """The integers from `start` up to `stop`, `step` apart. One argument is the `stop`, from 0."""

def repr(x):
    """The value `x` as Starlark would write it."""

def reversed(x):
    """A new list of the elements of `x`, last first."""

def set(iterable = []):
    """A new set of the elements of `iterable`."""

def sorted(iterable, *, key = None, reverse = False):
    """A new list of the elements of `iterable`, as the function `key` ranks them; with `reverse`, greatest first."""

def str(x):
    """The value `x` as text."""

def struct(**kwargs):
    """A value whose fields are the named arguments, `kwargs`."""

def tuple(iterable = []):
    """A tuple of the elements of `iterable`."""

def type(x):
    """The name of the type of `x`."""

def zip(*args):
    """A list of tuples, each with the next element of every one of `args`."""
