# Common Unix tools. Each example stands on a line of its own: the build leaves those lines out
# of what an ordinary start parses.

def unix_read_only():
    """Allows the tools that only read, without their options that write or run a program."""
    prefix_rule(
        ["""basename cat cd cmp column comm cut df diff dirname du echo egrep expr false grep head id jq ls
        md5sum nl nproc od paste printf pwd readlink realpath rev seq sha1sum sha256sum sleep stat
        tac tail test tr true type uname wc which whoami b2sum base32 cksum expand fgrep fmt fold free getconf
        groups hexdump join locale logname lscpu numfmt pgrep ps sha224sum sha384sum sha512sum shasum strings tsort tty
        unexpand uptime zcat""".split()],
        match = ["ls -la", "grep -r x ."],
        not_match = ["rm x"],
    )
    for program, risky in [
        ("find", "-delete -fls -fprint -fprint0 -fprintf"),
        ("sort", "-o --compress-program"),
        ("rg", "--pre --hostname-bin"),
        ("tree", "-o -R"),
        ("file", "-C"),
        ("base64", "-o"),
        ("shuf", "-o"),
    ]:
        prefix_rule([program], unless = [[program, risky.split()]])
    prefix_rule(["date"], unless = [["date", ["-s", glob("[0-9]*")]]])
    prefix_rule(["uniq"], unless = [["uniq", ["-", glob("[!-]*")], glob("[!-]*")], ["uniq", "--"]])
    prefix_rule([["sed", "awk", "gawk", "mawk", "xxd"], "--only-reading"])
    exact_rule([["hostname", "arch"]])
    prefix_rule(["command", ["-v", "-V"]])
    prefix_rule(
        ["sed", "-n", ["$p", glob("[0-9]*p")]],
        unless = [["sed", ["-e", "-f", "-i"]], ["sed", glob("[0-9]*[!0-9,$]*p")]],
        match = ["sed -n 10,20p file"],
        not_match = ["sed -n -i 1p file"],
    )

def unix_destructive(decision = "prompt", unless = [], undoable = False, children = False):
    """Restricts what destroys data (`undoable`), raises privileges or publishes (`children`)."""
    prefix_rule(
        ["rm", "-r"],
        decision,
        justification = "Remove the files by name, or ask the user to delete the folder.",
        unless = unless,
        undoable = undoable,
        match = ["rm -rf build", "rm build --recursive"],
        not_match = ["rm file"],
    )
    prefix_rule(
        ["find", "-delete"],
        decision,
        justification = "List the files first, then remove them by name.",
        unless = unless,
        undoable = undoable,
        match = ["find . -name x -delete"],
        not_match = ["find . -name x"],
    )
    prefix_rule(
        ["""sudo sudo-rs sudoedit doas su runuser run0 pkexec dd shred wipefs blkdiscard fdisk sfdisk gdisk sgdisk parted
        mkfs mke2fs mkswap shutdown reboot halt poweroff""".split() + [glob("mkfs.*")]],
        decision,
        justification = "This acts on the whole machine or its disks. Ask the user to run it.",
        unless = unless + [["sudo dd shred wipefs fdisk sfdisk parted".split(), ["--help", "--version"]]],
        match = ["sudo ls", "mkfs.ext4 disk.img"],
        not_match = ["ls"],
    )
    rehearsals = [[["npm", "cargo", "uv", "poetry", "deno"], "publish", "--only-reading"]]
    for programs, verbs, harmless in [
        ("npm pnpm yarn bun cargo uv poetry pdm hatch flit rye deno jsr lerna vsce", "publish unpublish yank", rehearsals),
        ("twine", "upload", []),
        ("maturin", "publish upload", []),
        ("gem", "push yank", []),
    ]:
        prefix_rule(
            [programs.split(), verbs.split()],
            decision,
            justification = "A release cannot be taken back. Ask the user to publish.",
            unless = unless + harmless,
            children = children,
            match = [[programs.split()[0], verbs.split()[0], "--tag", "next"]],
            not_match = ["npm pack"],
        )
