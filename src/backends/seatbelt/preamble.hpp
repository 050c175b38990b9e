#pragma once

#include <string_view>

namespace vaultc::seatbelt {

// What real toolchains need, whatever the policy says.
inline constexpr std::string_view preamble = R"sbpl((version 1)
(deny default)

; base profile: processes
(allow process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow ipc-posix-sem)
(allow ipc-posix-shm-read* (ipc-posix-name-prefix "apple."))
(allow user-preference-read)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))

; base profile: users, preferences and logs
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.cfprefsd.agent")
  (global-name "com.apple.cfprefsd.daemon")
  (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.logd"))

; base profile: facts about the machine; Java and V8 write one each
(allow sysctl-read
  (sysctl-name-prefix "hw.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name "kern.argmax")
  (sysctl-name "kern.hostname")
  (sysctl-name "kern.version")
  (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.maxfilesperproc")
  (sysctl-name "kern.tcsm_available")
  (sysctl-name "kern.tcsm_enable")
  (sysctl-name "sysctl.proc_translated")
  (sysctl-name "vm.loadavg"))
(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))

; base profile: terminals and streams, but no typing into a terminal (TIOCSTI)
(allow pseudo-tty)
(allow file-read* file-write* (regex "^/dev/ttys[0-9]+$") (subpath "/dev/fd"))
(allow file-ioctl (regex "^/dev/ttys[0-9]+$") (literal "/dev/tty") (literal "/dev/ptmx"))
(deny file-ioctl (ioctl-command 2147578994))

; base profile: these two change a file through a read-only descriptor
(deny system-fcntl (fcntl-command 80 110))

; base profile: finding the way to what is granted
(allow file-read-metadata)
(allow file-read* (literal "/"))

; base profile: the command's own servers
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "localhost:*"))
)sbpl";

// Checking certificates. `trustd` can itself fetch, so these come only with the network.
inline constexpr std::string_view network_services = R"sbpl((allow mach-lookup
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.trustd.agent")
  (global-name "com.apple.ocspd")
  (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
)sbpl";

}  // namespace vaultc::seatbelt
