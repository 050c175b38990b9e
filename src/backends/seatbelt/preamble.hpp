#pragma once

#include <string_view>

namespace vaultc::seatbelt {

// What real toolchains need, whatever the policy says.
inline constexpr std::string_view preamble = R"sbpl((version 1)
(deny default)

; base profile: processes; the default denial does not cover asking about them
(allow process-fork)
(allow signal (target same-sandbox))
(deny process-info* process-info-pidinfo)
(allow process-info* process-info-pidinfo (target same-sandbox))
(allow ipc-posix-sem)
(allow ipc-posix-shm* (ipc-posix-name-prefix "/psm_"))
(allow ipc-posix-shm-read* (ipc-posix-name-prefix "apple."))
(allow user-preference-read)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))

; base profile: users, preferences, logs and file watchers
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.cfprefsd.agent")
  (global-name "com.apple.cfprefsd.daemon")
  (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.logd"))

; base profile: facts about the machine; Java and V8 write one each
(allow sysctl-read
  (sysctl-name-prefix "hw.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.proc.pgrp.")
  (sysctl-name-prefix "kern.proc.pid.")
  (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "net.routetable.")
  (sysctl-name "kern.argmax")
  (sysctl-name "kern.hostname")
  (sysctl-name "kern.version")
  (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.maxfilesperproc")
  (sysctl-name "kern.maxproc")
  (sysctl-name "kern.secure_kernel")
  (sysctl-name "kern.tcsm_available")
  (sysctl-name "kern.tcsm_enable")
  (sysctl-name "sysctl.proc_cputype")
  (sysctl-name "sysctl.proc_translated")
  (sysctl-name "vm.loadavg"))
(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))

; base profile: these two change a file through a read-only descriptor
(deny system-fcntl (fcntl-command 80 110))

; base profile: a folder's clone would hold what is hidden inside it
(deny file-clone (vnode-type DIRECTORY))

; base profile: finding the way to what is granted
(allow file-read-metadata)
(allow file-read* (literal "/"))

; base profile: sockets, which reach nothing yet
(allow system-socket (socket-domain AF_UNIX))
)sbpl";

// Follows the grant to read everywhere, and takes other terminals, disks and packet capture back.
inline constexpr std::string_view devices = R"sbpl(
; base profile: streams and the command's own terminals, but no typing into one (TIOCSTI)
(deny file-read* (regex "^/dev/"))
(allow pseudo-tty)
(allow file-read* (literal "/dev"))
(allow file-read* file-write*
  (subpath "/dev/fd")
  (require-all (regex "^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow file-ioctl
  (regex "^/dev/ttys[0-9]+$") (literal "/dev/tty") (literal "/dev/ptmx") (literal "/dev/null"))
(deny file-ioctl (ioctl-command 2147578994))
)sbpl";

// Checking certificates. `trustd` can itself fetch, so these come only with the network.
inline constexpr std::string_view network_services = R"sbpl((allow system-socket
  (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow mach-lookup
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.trustd.agent")
  (global-name "com.apple.TrustEvaluationAgent")
  (global-name "com.apple.ocspd")
  (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
)sbpl";

}  // namespace vaultc::seatbelt
