package sandbox

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// architectures has the processors whose system calls the filter knows. Some others have no name for mmap.
var architectures = map[string]struct{ id, mmap uint32 }{"amd64": {unix.AUDIT_ARCH_X86_64, 9}, "arm64": {unix.AUDIT_ARCH_AARCH64, 222}}

// sysMemfdSecret has one number on all processors, though not all of them have its name.
const sysMemfdSecret = 447

// absentCalls fail as on a kernel without them, for which libraries have other ways.
var absentCalls = []uint32{
	// They hold memory that belongs to no process.
	unix.SYS_MEMFD_CREATE, sysMemfdSecret, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET, unix.SYS_MQ_OPEN, unix.SYS_VMSPLICE,
	// It can give a thread descriptors that its process does not list.
	unix.SYS_CLOSE_RANGE,
	// They could wake a paused process, or work on while it is paused.
	unix.SYS_TIMER_CREATE, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_PTRACE, unix.SYS_IO_URING_SETUP,
	// They make namespaces, in which a file system without a bound could be mounted.
	unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_CLONE3,
	// They reach parts of the kernel that all sandboxes share.
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
}

type instructions = []bpf.Instruction

var (
	allow   = bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	refuse  = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	absent  = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	offline = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENETUNREACH)}
	pretend = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO} // succeeds, and does nothing
	kill    = bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS}

	loadCall         = bpf.LoadAbsolute{Off: 0, Size: 4}
	loadArchitecture = bpf.LoadAbsolute{Off: 4, Size: 4}
)

// loadArgument loads the low half of an argument, and loadHighHalf the other.
func loadArgument(n uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: 16 + 8*n, Size: 4} }
func loadHighHalf(n uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: 20 + 8*n, Size: 4} }

// when runs then, which must return, if what was loaded last passes a test.
func when(test bpf.JumpTest, value uint32, then ...bpf.Instruction) instructions {
	return append(instructions{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(then))}}, then...)
}

func is(value uint32, then ...bpf.Instruction) instructions {
	return when(bpf.JumpEqual, value, then...)
}

// masked keeps some bits of what was loaded last.
func masked(bits uint32) instructions {
	return instructions{bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: bits}}
}

// onCall applies checks to one system call, after load, and allows the call if none of them returns.
func onCall(number uint32, load bpf.Instruction, checks ...instructions) instructions {
	return is(number, slices.Concat(instructions{load}, slices.Concat(checks...), instructions{allow})...)
}

// filter keeps a program and all its children in one process group, which one signal pauses and none of theirs
// resumes. Only a call of setpgid that has the password in the half of its argument that the kernel ignores has effect.
// It also keeps them on the cores that the worker chooses, and the kernel's buffers at the sizes that Check counts.
func (s *Settings) filter(password uint32) instructions {
	const sharedAnonymous, threadAndFiles = unix.MAP_SHARED | unix.MAP_ANONYMOUS, unix.CLONE_THREAD | unix.CLONE_FILES
	internet := offline
	if s.Listen {
		internet = allow
	}
	const x32Calls, exitSignal, resume = 0x40000000, 0xff, uint32(unix.SIGCONT)
	program := slices.Concat(
		instructions{loadArchitecture}, when(bpf.JumpNotEqual, architectures[runtime.GOARCH].id, absent),
		instructions{loadCall}, when(bpf.JumpGreaterOrEqual, x32Calls, absent),
		is(unix.SYS_SETSID, pretend),
		is(unix.SYS_SCHED_SETAFFINITY, pretend),
		onCall(architectures[runtime.GOARCH].mmap, loadArgument(3), masked(sharedAnonymous), when(bpf.JumpNotEqual, sharedAnonymous, allow),
			instructions{loadHighHalf(1)}, when(bpf.JumpNotEqual, 0, kill), instructions{loadArgument(1)}, when(bpf.JumpGreaterThan, uint32(s.maxSharedMapping()), kill)),
		onCall(unix.SYS_SETSOCKOPT, loadArgument(1), when(bpf.JumpNotEqual, unix.SOL_SOCKET, allow), instructions{loadArgument(2)}, is(unix.SO_SNDBUF, pretend), is(unix.SO_RCVBUF, pretend)),
		onCall(unix.SYS_SETPGID, loadHighHalf(1), is(0, pretend), when(bpf.JumpNotEqual, password, kill)),
		onCall(unix.SYS_KILL, loadArgument(1), is(resume, pretend)),
		onCall(unix.SYS_TKILL, loadArgument(1), is(resume, pretend)),
		onCall(unix.SYS_TGKILL, loadArgument(2), is(resume, pretend)),
		onCall(unix.SYS_FCNTL, loadArgument(1), is(unix.F_SETSIG, refuse), is(unix.F_SETPIPE_SZ, refuse)),
		onCall(unix.SYS_PRCTL, loadArgument(0), when(bpf.JumpNotEqual, unix.PR_SET_PDEATHSIG, allow), instructions{loadArgument(1)}, is(resume, refuse)),
		onCall(unix.SYS_CLONE, loadArgument(0), when(bpf.JumpBitsSet, unix.CLONE_NEWUSER, refuse),
			masked(threadAndFiles), is(unix.CLONE_THREAD, refuse), instructions{loadArgument(0)}, masked(exitSignal), is(resume, refuse)),
		// A program must not lower the limits of the sandbox's first process.
		onCall(unix.SYS_PRLIMIT64, loadArgument(0), when(bpf.JumpNotEqual, 0, refuse)),
		// Other families, such as that between a virtual machine and its host, pass by a network namespace.
		onCall(unix.SYS_SOCKET, loadArgument(0), is(unix.AF_UNIX, allow), is(unix.AF_INET, internet), is(unix.AF_INET6, internet), when(bpf.JumpNotEqual, unix.AF_NETLINK, refuse)),
	)
	for _, call := range absentCalls {
		program = append(program, is(call, absent)...)
	}
	return append(program, allow)
}

// restrictSystemCalls applies the filter to the calling thread, and returns the Pgid that has its password.
func (s *Settings) restrictSystemCalls() (newGroup int, err error) {
	password := 1 + rand.Uint32N(1<<31-1)
	raw, err := bpf.Assemble(s.filter(password))
	if err != nil {
		return 0, err
	}
	code := make([]unix.SockFilter, len(raw))
	for i, r := range raw {
		code[i] = unix.SockFilter{Code: r.Op, Jt: r.Jt, Jf: r.Jf, K: r.K}
	}
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	// Without the flag, kernels before 5.16 slow a filtered program down, to protect it from its own code.
	if _, _, failed := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program))); failed != 0 {
		return 0, fmt.Errorf("the kernel has no seccomp filters: %w", failed)
	}
	return int(uint64(password) << 32), nil
}
