package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
)

// processTree has the children of each process, by pid.
type processTree map[int][]int

func readProcessTree() processTree {
	tree := processTree{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// In the stat file the state and the parent's pid follow the process's name, which is in brackets and may
		// hold any character.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parent, _ := strconv.Atoi(string(fields[1]))
			tree[parent] = append(tree[parent], pid)
		}
	}
	return tree
}

// beneath lists the processes beneath root, parents first.
func (t processTree) beneath(root int) []int {
	found := []int{root}
	for i := 0; i < len(found); i++ {
		// A pid that was used again while the tree was read can make a loop. With one parent each, it must pass root.
		found = append(found, slices.DeleteFunc(slices.Clone(t[found[i]]), func(pid int) bool { return pid == root })...)
	}
	return found[1:]
}

func descendants(root int) []int { return readProcessTree().beneath(root) }
