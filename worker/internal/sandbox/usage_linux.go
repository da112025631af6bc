package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// Nothing shows how full the kernel's buffers are, so each thing that can have one counts as if it were full.
const (
	perDescriptor = 64 << 10 // a pipe's
	perSocket     = 512 << 10
	// perTCPSocket is for each socket of a sandbox that has TCP, whose buffers grow by themselves.
	perTCPSocket = 8 << 20
	// freeSockets are enough to listen on Port and to dial it.
	freeSockets = 4
)

// CheckDisk returns the breach of the bound on files, or "". It takes a microsecond.
func (h *Handle) CheckDisk() Breach {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if !h.closed && roomUsed(h.work)-h.ownFiles > int64(h.bounds.DiskMiB)<<20 {
		return h.bounds.tooMuchDisk()
	}
	return ""
}

// CheckExit is Check for a program that has ended, as it may have done at a bound.
func (h *Handle) CheckExit(status syscall.WaitStatus) Breach {
	if status.Signaled() && status.Signal() == syscall.SIGSYS { // from the filter
		return h.bounds.tooLargeAMapping()
	}
	breach, _ := h.Check()
	return breach
}

// Check returns a bound that the sandbox's programs have passed, or "". If they have more threads than Bounds.Threads,
// it also returns the core of each one that is running or ready to.
func (h *Handle) Check() (breach Breach, running []int) {
	if breach := h.CheckDisk(); breach != "" {
		return breach, nil
	}
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.closed {
		return "", nil
	}
	root := pathOf(h.processes) + "/"
	var tasks, private int64
	var processes, dirs []string
	room := int64(h.bounds.MemoryMiB)<<20 - roomUsed(h.sharedMemory) - h.socketBuffers()
	for _, name := range list(root) {
		if pid, _ := strconv.Atoi(name); pid <= 1 { // the first process is the worker's
			continue
		}
		dir, status := liveThread(root + name)
		tasks += max(1, field(status, "Threads"))
		if tasks > int64(h.bounds.Tasks()) {
			return h.bounds.tooManyTasks(), nil
		}
		private += 1024 * (field(status, "RssAnon") + field(status, "VmSwap") + field(status, "VmPTE") + field(status, "HugetlbPages"))
		descriptors := int64(len(list(dir + "/fd")))
		if descriptors == 0 { // a process can hide them
			descriptors = field(status, "FDSize")
		}
		room -= perDescriptor * descriptors
		processes, dirs = append(processes, root+name), append(dirs, dir)
	}
	if tasks > int64(h.bounds.Threads) {
		running = runningOn(processes)
	}
	return h.checkMemory(dirs, private, room), running
}

// runningOn returns the core of each of the processes' threads that is running or ready to.
func runningOn(processes []string) (cores []int) {
	const state, processor = 0, 36 // among the fields after the name
	for _, process := range processes {
		for _, thread := range list(process + "/task") {
			stat := read(process + "/task/" + thread + "/stat")
			if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > processor && string(fields[state]) == "R" {
				core, _ := strconv.Atoi(string(fields[processor]))
				cores = append(cores, core)
			}
		}
	}
	return cores
}

// socketBuffers counts all the sockets of the sandbox's network, even those that are closed but have data waiting.
func (h *Handle) socketBuffers() int64 {
	first, _, _ := bytes.Cut(read(pathOf(h.processes)+"/1/net/sockstat"), []byte("\n"))
	sockets, _ := strconv.ParseInt(string(bytes.TrimPrefix(first, []byte("sockets: used "))), 10, 64)
	if h.Listener != nil {
		return perTCPSocket * max(0, sockets-freeSockets)
	}
	return perSocket * max(0, sockets-freeSockets)
}

// checkMemory compares room with the processes' private memory and their mappings.
func (h *Handle) checkMemory(dirs []string, private, room int64) Breach {
	shared := sharedMappings{}
	for _, dir := range dirs {
		// Each mapping takes some of the kernel's memory. Counting that also bounds how long these lists take to read.
		const perMapping = 512
		maps := read(dir + "/maps")
		shared.add(maps)
		room -= perMapping * int64(bytes.Count(maps, []byte("\n")))
		if room < 0 {
			return h.bounds.tooMuchMemory()
		}
	}
	room -= int64(len(shared)) * h.bounds.maxSharedMapping()
	if private > room && (len(dirs) < 2 || sharingPages(dirs) > room) {
		return h.bounds.tooMuchMemory()
	}
	return ""
}

// liveThread returns a folder of /proc that shows a process's memory, and the status in it. The process's own shows
// none once its first thread has ended.
func liveThread(process string) (dir string, status []byte) {
	status = read(process + "/status")
	if field(status, "VmSize") == 0 && field(status, "Threads") > 1 {
		for _, thread := range list(process + "/task") {
			dir = process + "/task/" + thread
			if other := read(dir + "/status"); field(other, "VmSize") > 0 {
				return dir, other
			}
		}
	}
	return process, status
}

// sharingPages adds up processes' private memory, and counts only once what they share after a fork. That is slow.
func sharingPages(dirs []string) (size int64) {
	for _, dir := range dirs {
		status, shares := read(dir+"/status"), read(dir+"/smaps_rollup")
		held := field(shares, "Pss_Anon") + field(shares, "SwapPss")
		if held == 0 { // it could not be read
			held = field(status, "RssAnon") + field(status, "VmSwap")
		}
		size += 1024 * (held + field(status, "VmPTE") + field(status, "HugetlbPages"))
	}
	return size
}

// sharedMappings has the inode of each piece of anonymous shared memory.
type sharedMappings map[string]bool

func (s sharedMappings) add(maps []byte) {
	const inode = 4
	for line := range bytes.Lines(maps) {
		if bytes.HasSuffix(line, []byte(" /dev/zero (deleted)\n")) || bytes.Contains(line, []byte(" [anon_shmem:")) {
			s[string(bytes.Fields(line)[inode])] = true
		}
	}
}

// field returns the number on the line of a file in /proc that starts with name, or 0.
func field(file []byte, name string) int64 {
	_, rest, _ := bytes.Cut(file, []byte("\n"+name+":"))
	rest, _, _ = bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.ParseInt(string(bytes.Trim(rest, " \tkB")), 10, 64)
	return n
}

// read and list return nothing for a process that has ended.
func read(path string) []byte {
	data, _ := os.ReadFile(path)
	return data
}

func list(path string) []string {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return names
}
