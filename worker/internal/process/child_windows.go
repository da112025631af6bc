package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// child is a program in a Job Object of its own, which also holds every process that the program starts. Windows
// kills them all when the worker's handle on the job closes, as it does if the worker is killed.
type child struct {
	cmd *exec.Cmd
	// kill closes the job.
	kill func()
}

func spawn(c Command, files [3]*os.File) (*child, error) {
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("making its Job Object: %w", err)
	}
	p := &child{kill: sync.OnceFunc(func() { _ = windows.CloseHandle(job) })} // fails only for a closed handle
	// In a new process group, Ctrl-C at the worker's console does not reach the program. It starts suspended, so that
	// it can start nothing before it is in the job.
	p.cmd = c.direct(files, &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED})
	if err := p.cmd.Start(); err != nil {
		p.kill()
		return nil, err
	}
	if err := runInJob(p.cmd.Process, job); err != nil {
		_ = p.cmd.Process.Kill() // fails only if the program has exited
		p.wait()
		return nil, fmt.Errorf("putting it in its Job Object: %w", err)
	}
	return p, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Without the second flag, a crash would wait for somebody to close a dialogue box.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	// The address is passed as a number, so the value must not move meanwhile.
	var pinner runtime.Pinner
	pinner.Pin(&limits)
	defer pinner.Unpin()
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// runInJob adds a suspended process to a job, and lets it run.
func runInJob(p *os.Process, job windows.Handle) error {
	var assigned error
	err := p.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err = errors.Join(err, assigned); err != nil {
		return err
	}
	// Go has closed its handle on the process's first thread, which can be found again only in a list of all threads.
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	err = windows.Thread32First(threads, &entry)
	for err == nil && entry.OwnerProcessID != uint32(p.Pid) {
		err = windows.Thread32Next(threads, &entry)
	}
	if err = errors.Join(err, windows.CloseHandle(threads)); err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	_, err = windows.ResumeThread(thread)
	return errors.Join(err, windows.CloseHandle(thread))
}

// wait never reports a kill from outside, because Windows does not tell a kill from a failure.
func (c *child) wait() Exit {
	_ = c.cmd.Wait() // the outcome is in ProcessState
	c.kill()
	return Exit{Description: fmt.Sprintf("exited (exit status %d)", c.cmd.ProcessState.ExitCode()), Succeeded: c.cmd.ProcessState.Success()}
}

// Windows cannot pause a job, so these signals are never sent.
const pauseSignal, resumeSignal syscall.Signal = 0, 0

func (*child) signalGroup(syscall.Signal) {}
