package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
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

// Check returns a bound that the sandbox's programs have passed, or "".
func (h *Handle) Check() Breach {
	if breach := h.CheckDisk(); breach != "" {
		return breach
	}
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.closed {
		return ""
	}
	return h.checkProcesses()
}

func (h *Handle) checkProcesses() Breach {
	root := pathOf(h.processes) + "/"
	var tasks, private int64
	var dirs []string
	for _, name := range list(root) {
		if pid, _ := strconv.Atoi(name); pid <= 1 { // the first process is the worker's
			continue
		}
		dir, status := liveThread(root + name)
		tasks += max(1, field(status, "Threads"))
		if tasks > int64(h.bounds.Tasks()) {
			return h.bounds.tooManyTasks()
		}
		private += 1024 * (field(status, "RssAnon") + field(status, "VmSwap") + field(status, "VmPTE") + field(status, "HugetlbPages"))
		dirs = append(dirs, dir)
	}
	room, shared := int64(h.bounds.MemoryMiB)<<20-roomUsed(h.sharedMemory), sharedMappings{}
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
	room -= shared.total()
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

// sharedMappings has the size of each piece of anonymous shared memory, by its inode. Each counts in full, since its
// pages outlast the process that touched them.
type sharedMappings map[uint64]int64

func (s sharedMappings) add(maps []byte) {
	for line := range bytes.Lines(maps) {
		if !bytes.HasSuffix(line, []byte(" /dev/zero (deleted)\n")) && !bytes.Contains(line, []byte(" [anon_shmem:")) {
			continue
		}
		var from, to, offset, inode uint64
		var rights, device string
		if _, err := fmt.Sscanf(string(line), "%x-%x %s %x %s %d", &from, &to, &rights, &offset, &device, &inode); err == nil {
			s[inode] = max(s[inode], int64(offset+to-from))
		}
	}
}

func (s sharedMappings) total() (size int64) {
	for _, piece := range s {
		size += piece
	}
	return size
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
