package runner

import (
	"errors"
	"io/fs"
	"strings"
)

// In the sandbox, a test sees its own binary, /proc, /dev and a small /tmp. It has no other
// file, no environment, no network but a loopback of its own, and cannot start
// a process. Compiling runs none of the student's code, so it happens outside,
// with limits on time and memory.

// errNoSandbox is wrapped by the error of NewSandbox.
var errNoSandbox = errors.New("students' code must run in bubblewrap")

// diagnose says why bubblewrap did not start on the machine whose files these
// are, and what cures it.
func diagnose(said string, machine fs.FS, root bool) string {
	exists := func(name string) bool {
		_, err := fs.Stat(machine, name)
		return err == nil
	}
	sysctl := func(name string) string {
		value, _ := fs.ReadFile(machine, "proc/sys/"+name) // most kernels lack some of these
		return strings.TrimSpace(string(value))
	}
	switch {
	case strings.Contains(said, "Unknown option"):
		return "This bubblewrap is too old: install 0.8 or later, as in Debian 12 and Ubuntu 24.04."
	case exists(".dockerenv") || exists("run/.containerenv"):
		return `This is a container, and by default those may not make namespaces. Grade outside it, or start it with
  --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`
	case !root && sysctl("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return `AppArmor keeps user namespaces from programs that have no profile. Give bubblewrap its own:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`
	case !root && sysctl("kernel/unprivileged_userns_clone") == "0":
		return "User namespaces are for root only here. To allow them:\n  sudo sysctl kernel.unprivileged_userns_clone=1"
	case sysctl("user/max_user_namespaces") == "0":
		return "User namespaces are turned off. To allow them:\n  sudo sysctl user.max_user_namespaces=10000"
	}
	return "It needs to make user namespaces and to mount /proc, as it can in a Linux virtual machine or WSL 2."
}
