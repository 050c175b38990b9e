#pragma once

// Linux's numbers, which are the same on both architectures. They are spelled out so that a filter
// can be made on any host, and each is named after the kernel's macro.

#include <cstdint>

namespace vaultc::seccomp::linux_values {

inline constexpr std::uint32_t eperm = 1;
inline constexpr std::uint32_t ebusy = 16;
inline constexpr std::uint32_t einval = 22;
inline constexpr std::uint32_t enosys = 38;
inline constexpr std::uint32_t eafnosupport = 97;

inline constexpr std::uint32_t clone_newtime = 0x80;
inline constexpr std::uint32_t clone_newns = 0x20000;
inline constexpr std::uint32_t clone_newcgroup = 0x2000000;
inline constexpr std::uint32_t clone_newuts = 0x4000000;
inline constexpr std::uint32_t clone_newipc = 0x8000000;
inline constexpr std::uint32_t clone_newuser = 0x10000000;
inline constexpr std::uint32_t clone_newpid = 0x20000000;
inline constexpr std::uint32_t clone_newnet = 0x40000000;

inline constexpr std::uint32_t o_wronly = 01;
inline constexpr std::uint32_t o_rdwr = 02;
inline constexpr std::uint32_t o_creat = 0100;
inline constexpr std::uint32_t o_trunc = 01000;

inline constexpr std::uint32_t af_unix = 1;
inline constexpr std::uint32_t af_inet = 2;
inline constexpr std::uint32_t af_inet6 = 10;
inline constexpr std::uint32_t af_netlink = 16;
inline constexpr std::uint32_t netlink_route = 0;
inline constexpr std::uint32_t sock_stream = 1;
inline constexpr std::uint32_t sock_dgram = 2;

inline constexpr std::uint32_t rlimit_locks = 10;

inline constexpr std::uint32_t tiocspgrp = 0x5410;
inline constexpr std::uint32_t tiocsti = 0x5412;
inline constexpr std::uint32_t tioclinux = 0x541C;

inline constexpr std::uint32_t ptrace_attach = 16;
inline constexpr std::uint32_t ptrace_seize = 0x4206;

inline constexpr std::uint32_t seccomp_filter_flag_new_listener = 1U << 3;
inline constexpr std::uint32_t x32_syscall_bit = 0x40000000;

inline constexpr std::uint32_t pr_set_pdeathsig = 1;
inline constexpr std::uint32_t pr_get_pdeathsig = 2;
inline constexpr std::uint32_t pr_get_dumpable = 3;
inline constexpr std::uint32_t pr_set_dumpable = 4;
inline constexpr std::uint32_t pr_get_keepcaps = 7;
inline constexpr std::uint32_t pr_set_keepcaps = 8;
inline constexpr std::uint32_t pr_set_name = 15;
inline constexpr std::uint32_t pr_get_name = 16;
inline constexpr std::uint32_t pr_get_seccomp = 21;
inline constexpr std::uint32_t pr_set_seccomp = 22;
inline constexpr std::uint32_t pr_capbset_read = 23;
inline constexpr std::uint32_t pr_capbset_drop = 24;
inline constexpr std::uint32_t pr_get_tsc = 25;
inline constexpr std::uint32_t pr_get_securebits = 27;
inline constexpr std::uint32_t pr_set_securebits = 28;
inline constexpr std::uint32_t pr_set_timerslack = 29;
inline constexpr std::uint32_t pr_get_timerslack = 30;
inline constexpr std::uint32_t pr_task_perf_events_disable = 31;
inline constexpr std::uint32_t pr_task_perf_events_enable = 32;
inline constexpr std::uint32_t pr_mce_kill = 33;
inline constexpr std::uint32_t pr_mce_kill_get = 34;
inline constexpr std::uint32_t pr_set_child_subreaper = 36;
inline constexpr std::uint32_t pr_get_child_subreaper = 37;
inline constexpr std::uint32_t pr_set_no_new_privs = 38;
inline constexpr std::uint32_t pr_get_no_new_privs = 39;
inline constexpr std::uint32_t pr_get_tid_address = 40;
inline constexpr std::uint32_t pr_set_thp_disable = 41;
inline constexpr std::uint32_t pr_get_thp_disable = 42;
inline constexpr std::uint32_t pr_cap_ambient = 47;
inline constexpr std::uint32_t pr_sve_set_vl = 50;
inline constexpr std::uint32_t pr_sve_get_vl = 51;
inline constexpr std::uint32_t pr_get_speculation_ctrl = 52;
inline constexpr std::uint32_t pr_set_speculation_ctrl = 53;
inline constexpr std::uint32_t pr_pac_reset_keys = 54;
inline constexpr std::uint32_t pr_set_tagged_addr_ctrl = 55;
inline constexpr std::uint32_t pr_get_tagged_addr_ctrl = 56;
inline constexpr std::uint32_t pr_pac_set_enabled_keys = 60;
inline constexpr std::uint32_t pr_pac_get_enabled_keys = 61;
inline constexpr std::uint32_t pr_sme_set_vl = 63;
inline constexpr std::uint32_t pr_sme_get_vl = 64;
inline constexpr std::uint32_t pr_set_mdwe = 65;
inline constexpr std::uint32_t pr_get_mdwe = 66;
inline constexpr std::uint32_t pr_get_shadow_stack_status = 74;
inline constexpr std::uint32_t pr_set_shadow_stack_status = 75;
inline constexpr std::uint32_t pr_lock_shadow_stack_status = 76;
inline constexpr std::uint32_t pr_futex_hash = 78;
inline constexpr std::uint32_t pr_get_auxv = 0x41555856;
inline constexpr std::uint32_t pr_set_vma = 0x53564D41;
inline constexpr std::uint32_t pr_set_ptracer = 0x59616D61;

}  // namespace vaultc::seccomp::linux_values
