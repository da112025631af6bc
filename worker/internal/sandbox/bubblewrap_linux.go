package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// nobody is the user of a sandbox that root makes.
const nobody = 65534

// slack is the room in a file system beyond its bound. A program that fills it is then seen to have passed the bound.
const slack = 1 << 20

// owner returns nobody if this process is root, and else 0. Even without capabilities, root would own the devices in
// its sandbox, read the system's private files and have no limit on processes.
var owner = sync.OnceValue(func() int {
	hasNobody := func(ids syscall.SysProcIDMap) bool { return ids.HostID <= nobody && nobody-ids.HostID < ids.Size }
	if os.Getuid() == 0 && slices.ContainsFunc(sameIDs("uid_map"), hasNobody) {
		return nobody
	}
	return 0
})

// sameIDs maps each of the users or groups that this process knows to itself.
func sameIDs(file string) (all []syscall.SysProcIDMap) {
	for line := range strings.Lines(string(read("/proc/self/" + file))) {
		var first, outside, count int
		if _, err := fmt.Sscan(line, &first, &outside, &count); err == nil {
			all = append(all, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: count})
		}
	}
	return all
}

// Command returns the command that runs a program as the first process of a new sandbox. The program must call Enter.
// Nothing of an engine's is among the arguments or in the environment, which bwrap would act on outside the sandbox.
func (s *Settings) Command(program ...string) (*exec.Cmd, error) {
	if _, known := architectures[runtime.GOARCH]; !known {
		return nil, fmt.Errorf("%w: that needs an amd64 or arm64 processor", ErrUnavailable)
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf(`%w: bwrap is not in PATH; install bubblewrap, as with "sudo apt install bubblewrap"`, ErrUnavailable)
	}
	ownFiles, err := sizeOf(s.Files)
	if err != nil {
		return nil, err
	}
	size := func(mebibytes int, more int64) string { return strconv.FormatInt(int64(mebibytes)<<20+more+slack, 10) }
	args := []string{
		"bwrap", "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try", "--hostname", "sandbox",
		"--as-pid-1", "--new-session", "--cap-drop", "ALL", "--chdir", "/", "--proc", "/proc", "--dev", "/dev",
		"--dev-bind", "/dev/full", "/dev/zero", // it reads the same, but gives no shared mappings, which the filter would miss
		"--perms", "0777", "--size", size(s.DiskMiB, ownFiles), "--tmpfs", tempDir,
		"--perms", "0777", "--size", size(s.MemoryMiB, 0), "--tmpfs", sharedMemoryDir,
		"--dir", "/etc", "--symlink", hostsFile, "/etc/hosts",
	}
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if owner() == nobody {
		// The user namespace that bwrap would make has room for one user only.
		attributes.Cloneflags, attributes.GidMappingsEnableSetgroups = syscall.CLONE_NEWUSER, true
		attributes.UidMappings, attributes.GidMappings = sameIDs("uid_map"), sameIDs("gid_map")
		args = append(args, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID")
	} else {
		args = append(args, "--unshare-user", "--uid", "1000", "--gid", "1000")
	}
	args = slices.Concat(args, s.View.arguments(), []string{"--"}, program)
	return &exec.Cmd{Path: bwrap, Args: args, Dir: "/", Env: []string{"GOMAXPROCS=1"}, SysProcAttr: attributes}, nil
}

// arguments has bwrap show the view, and then make all read-only that has no bound on its size.
func (v *View) arguments() (args []string) {
	readOnly, made := []string{"/proc", "/dev", "/"}, map[string]bool{"/": true, tempDir: true}
	for _, m := range v.mounts() {
		// Left to itself, bwrap makes the folders above a mount for its own user alone.
		for i, c := range m.path {
			if parent := m.path[:i]; c == '/' && i > 0 && !made[parent] {
				args, made[parent] = append(args, "--dir", parent), true
			}
		}
		made[m.path] = true
		switch {
		case m.link != "":
			args = append(args, "--symlink", m.link, m.path)
		case m.source != "":
			args = append(args, "--ro-bind", m.source, m.path)
		case m.isDir:
			args, readOnly = append(args, "--tmpfs", m.path), append(readOnly, m.path)
		default:
			args = append(args, "--ro-bind", os.DevNull, m.path)
		}
	}
	for _, path := range readOnly {
		args = append(args, "--remount-ro", path)
	}
	return args
}

// Explain returns an ErrUnavailable that says what to do, given what bwrap said as it failed.
func Explain(said string) error {
	return explain(said, func(name string) string {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/")) // not every kernel has it
		return strings.TrimSpace(string(value))
	})
}

func explain(said string, sysctl func(name string) string) error {
	advice := "allow user namespaces; in Docker, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
	switch {
	case strings.Contains(said, "Unknown option"):
		advice = "install bubblewrap 0.8 or later"
	case sysctl("user.max_user_namespaces") == "0":
		advice = `switch user namespaces on with "sudo sysctl user.max_user_namespaces=15000"`
	case sysctl("kernel.unprivileged_userns_clone") == "0":
		advice = `switch user namespaces on with "sudo sysctl kernel.unprivileged_userns_clone=1"`
	case sysctl("kernel.apparmor_restrict_unprivileged_userns") == "1":
		advice = `AppArmor restricts user namespaces; give bwrap a profile that allows them, or run "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"`
	}
	return fmt.Errorf("%w: %.300s; %s", ErrUnavailable, strings.Join(strings.Fields(said), " "), advice)
}
