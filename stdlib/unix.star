# Common Unix tools. Each example stands on a line of its own: the build leaves those lines out
# of what an ordinary start parses.

def unix_read_only():
    """Allows the tools that only read, without their options that write or run a program."""
    prefix_rule(
        ["""basename cat cd cmp column comm cut df diff dirname du echo egrep expr false grep head id jq ls
        md5sum nl nproc od paste printf pwd readlink realpath rev seq sha1sum sha256sum sleep stat
        tac tail test tr true type uname wc which whoami""".split()],
        match = ["ls -la", "grep -r x ."],
        not_match = ["rm x"],
    )
    for program, risky in [
        ("find", "-delete -fls -fprint -fprint0 -fprintf"),
        ("sort", "-o --compress-program"),
        ("rg", "--pre --hostname-bin"),
        ("tree", "-o -R"),
        ("file", "-C"),
    ]:
        prefix_rule([program], unless = [[program, risky.split()]])
    prefix_rule(["date"], unless = [["date", ["-s", glob("[0-9]*")]]])
    prefix_rule(["uniq"], unless = [["uniq", ["-", glob("[!-]*")], glob("[!-]*")], ["uniq", "--"]])
    prefix_rule(["command", ["-v", "-V"]])
    prefix_rule(
        ["sed", "-n", ["$p", glob("[0-9]*p")]],
        unless = [["sed", ["-e", "-f", "-i"]], ["sed", glob("[0-9]*[!0-9,$]*p")]],
        match = ["sed -n 10,20p file"],
        not_match = ["sed -n -i 1p file"],
    )

def unix_destructive(decision = "prompt", unless = []):
    """Restricts what destroys data, raises privileges or publishes."""
    prefix_rule(
        ["rm", "-r"],
        decision,
        justification = "Remove the files by name, or ask the user to delete the folder.",
        unless = unless,
        match = ["rm -rf build", "rm build --recursive"],
        not_match = ["rm file"],
    )
    prefix_rule(
        ["find", "-delete"],
        decision,
        justification = "List the files first, then remove them by name.",
        unless = unless,
        match = ["find . -name x -delete"],
        not_match = ["find . -name x"],
    )
    prefix_rule(
        ["sudo doas su pkexec dd shred wipefs fdisk mkfs shutdown reboot".split() + [glob("mkfs.*")]],
        decision,
        justification = "This acts on the whole machine or its disks. Ask the user to run it.",
        unless = unless,
        match = ["sudo ls", "mkfs.ext4 disk.img"],
        not_match = ["ls"],
    )
    prefix_rule(
        ["npm pnpm yarn bun cargo uv poetry".split(), ["publish", "unpublish", "yank"]],
        decision,
        justification = "A release cannot be taken back. Ask the user to publish.",
        unless = unless,
        match = ["npm publish --tag next"],
        not_match = ["npm pack"],
    )
