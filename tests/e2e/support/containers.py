"""Containers and old kernels, made of the test's own namespaces and seccomp filters.

As a script, `first MACHINE` is a container's first process, which reaps nothing, and
`enter MACHINE USER COMMAND...` restricts itself as the runtime or the kernel would, and becomes the
command."""

import ctypes
import errno
import os
import sys

CLONE_NEWUSER = 0x10000000
CLOSE_RANGE_CLOEXEC = 1 << 2
NEW_LISTENER, WAIT_KILLABLE = 1 << 3, 1 << 5  # of `seccomp`

# Each is (call, error), or (call, error, argument, flag) to refuse only that flag.
DOCKER = [(name, errno.EPERM) for name in """
    unshare setns mount umount2 pivot_root fsopen fsconfig fsmount move_mount open_tree
    mount_setattr pidfd_getfd kcmp""".split()]
DOCKER += [("clone", errno.EPERM, 0, CLONE_NEWUSER), ("clone3", errno.ENOSYS)]
# Calls have had the same numbers on every architecture since Linux 5.1; 440 was the last of 5.10.
LINUX_5_10 = [(number, errno.ENOSYS) for number in range(441, 472)]
LINUX_5_10 += [("close_range", errno.EINVAL, 2, CLOSE_RANGE_CLOEXEC),
               ("seccomp", errno.EINVAL, 1, WAIT_KILLABLE)]

# What each refuses, and whether it masks parts of /proc and /sys.
MACHINES = {"docker": (DOCKER, True),
            "docker without its filter": ([], True),
            "linux 5.10": (LINUX_5_10, False),
            "docker on linux 5.10": (DOCKER + LINUX_5_10, True),
            "listener taken": ([("seccomp", errno.EBUSY, 1, NEW_LISTENER)], False),
            "plain": ([], False)}

MASKS = """
    for name in sys sysrq-trigger bus fs irq; do
        if [ -e /proc/$name ]; then mount --bind -o ro /proc/$name /proc/$name; fi
    done
    for name in kcore keys timer_list; do
        if [ -e /proc/$name ]; then mount --bind /dev/null /proc/$name; fi
    done
    mount -t tmpfs -o ro tmpfs /sys/fs/cgroup"""
DOCKERS_CAPABILITIES = {0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31}


class Comparison(ctypes.Structure):
    _fields_ = [("argument", ctypes.c_uint), ("operation", ctypes.c_int),
                ("mask", ctypes.c_uint64), ("value", ctypes.c_uint64)]


def refuse(calls):
    allow, fail_with, masked_equal, no_new_privileges = 0x7FFF0000, 0x50000, 7, 3
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(allow))
    library.seccomp_attr_set(rules, no_new_privileges, 0)
    for call, error, *flag in calls:
        if isinstance(call, str):
            call = library.seccomp_syscall_resolve_name(call.encode())
        test = ctypes.byref(Comparison(flag[0], masked_equal, flag[1], flag[1])) if flag else None
        assert library.seccomp_rule_add_array(rules, fail_with | error, call, bool(flag), test) == 0
    assert library.seccomp_load(rules) == 0


def be_first(machine):
    if MACHINES[machine][1]:
        assert os.system("set -e" + MASKS) == 0
    print("ready", flush=True)
    sys.stdin.read()


def enter(machine, user, *command):
    refused, is_container = MACHINES[machine]
    refuse(refused)
    drop_from_bounding_set = 24
    for capability in set(range(64)) - DOCKERS_CAPABILITIES if is_container else ():
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)
    os.setgroups([])
    os.setgid(int(user))
    os.setuid(int(user))
    os.execvp(command[0], command)


if __name__ == "__main__":
    {"first": be_first, "enter": enter}[sys.argv[1]](*sys.argv[2:])
