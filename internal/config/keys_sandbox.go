package config

import (
	"fmt"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

const defaultModuleMiB = 256

var (
	sandboxKey = key[engineEntry]{
		name: "sandbox", doc: "Runs it and its build with only its own files and no network, within memory and disk. Needs Linux and bubblewrap.", only: sourceKinds,
		value: store(boolean(), func(e *engineEntry) *bool { return &e.Sandbox }),
		then: func(r *reader, f field, e *engineEntry) {
			if err := e.CheckSandbox(); err != nil && r.Mistakes() == f.mistakesBefore {
				r.Fail(f.node, "this engine %v", err)
			}
		},
	}
	memoryKey = key[engineEntry]{
		name: "memory", doc: "A sandbox's memory over all its processes (default 512MiB), or a module's (default 256MiB, up to 2GiB).", only: []string{commandKind, pythonKind, wasmKind},
		value: store(size(), func(e *engineEntry) *int { return &e.MemoryMiB }).orWhenAbsent(func(_ *reader, _ yamlread.Fields, e *engineEntry) {
			if e.kind.id == wasmKind {
				e.MemoryMiB = defaultModuleMiB
			} else if e.Sandbox {
				e.MemoryMiB = spec.DefaultSandboxMemoryMiB
			}
		}),
		then: func(r *reader, f field, e *engineEntry) { r.checkBound(f, e, e.MemoryMiB) },
	}
	diskKey = key[engineEntry]{
		name: "disk", doc: "How much a sandboxed engine may write.", only: sourceKinds,
		value: store(size().showDefault(spec.DefaultDiskMiB), func(e *engineEntry) *int { return &e.DiskMiB }).orWhenAbsent(func(_ *reader, _ yamlread.Fields, e *engineEntry) {
			if e.Sandbox {
				e.DiskMiB = spec.DefaultDiskMiB
			}
		}),
		then: func(r *reader, f field, e *engineEntry) { r.checkBound(f, e, e.DiskMiB) },
	}
)

// size is a number of MiB, or -1 after a mistake.
func size() valueType[int] {
	return valueType[int]{
		schema: schema{Type: "string", Pattern: `^[0-9.]+ ?[MG]i?B$`},
		read: func(r *reader, f field) int {
			size, err := ParseMiB(f.node.Value)
			if err != nil {
				r.Fail(f.node, "%s: %v", f.label, err)
				return -1
			}
			return int(min(size, spec.MaxSandboxMiB+1))
		},
		write: func(size int, _ hider) any {
			if size <= 0 {
				return nil
			}
			return fmt.Sprint(size, "MiB")
		},
	}
}

func (r *reader) checkBound(f field, e *engineEntry, size int) {
	most := spec.MaxSandboxMiB
	if e.kind.id == wasmKind {
		most = spec.MaxMemoryMiB
	}
	if e.kind.id != wasmKind && !e.Sandbox {
		r.Fail(f.node, "only a sandbox enforces %s; add sandbox: true", f.label)
	} else if size == 0 || size > most {
		r.Fail(f.node, "%s is %s, which is out of range; use from 1MiB to %dMiB", f.label, f.node.Value, most)
	}
}

// packSandboxed gathers the files of a sandboxed engine that lists none, since it sees only those that travel. They are
// all of a dir of its own. The config's folder has other bots and the data, so of that it gets only what its command
// names or its Python file imports.
func (r *reader) packSandboxed(e *engineEntry) error {
	dir := r.engineDir(e)
	configFromDir, _ := filepath.Rel(dir, r.config.Spec.Dir) // on another drive it is "", which is not local
	ownDir := !filepath.IsLocal(configFromDir)
	if e.Python != "" && !ownDir {
		script := program.LocateBot(r.config.Spec.Dir, &e.Engine)
		if _, err := script.Pack(); err != nil {
			return err
		}
		r.packSources(e)
		return nil
	}
	collector, err := bundle.NewCollector(dir)
	if err != nil {
		return fmt.Errorf("the directory %s does not exist; check dir, which is relative to the config file", dir)
	}
	if ownDir {
		if err := collector.Add("."); err != nil {
			return err
		}
	}
	if e.Python != "" {
		err = addSources(collector, dir, &e.Engine)
	} else {
		e.Dir, err = "", addCommand(collector, dir, e.Values(0).ExpandAll(e.Command))
	}
	if err != nil {
		return err
	}
	return r.config.addBundle(collector, &e.Engine)
}
