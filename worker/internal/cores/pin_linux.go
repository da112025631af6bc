package cores

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Allowed lists the cores that this process may use.
func Allowed() (list []int, err error) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(os.Getpid(), &set); err != nil {
		return nil, err
	}
	for core := 0; len(list) < set.Count(); core++ {
		if set.IsSet(core) {
			list = append(list, core)
		}
	}
	return list, nil
}

// PinThread restricts the calling thread to the listed cores. An empty list changes nothing.
func PinThread(list []int) { pin(0, list) }

// PinProcess restricts every thread of a process to the listed cores. An empty list changes nothing.
func PinProcess(pid int, list []int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			pin(id, list)
		}
	}
}

func pin(thread int, list []int) {
	var set unix.CPUSet
	for _, core := range list {
		set.Set(core)
	}
	if len(list) > 0 {
		_ = unix.SchedSetaffinity(thread, &set) // the thread or the core may have gone
	}
}
