// Package wasm runs a WebAssembly engine under WASI, with nothing but its standard streams, the clocks and
// random numbers.
//
// Each engine runs in a host process of its own, which is this executable under the name engine-wasm. A kill then
// stops any loop without checks in the compiled code, and a module that crashes the compiler cannot take the
// worker down.
package wasm

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/outflank-reversi/outflank/worker/internal/process"
)

const (
	hostName    = "engine-wasm"
	pagesPerMiB = 16
	// hostMiB is the memory that the host may use to compile a module, on top of the module's own.
	hostMiB = 1024
)

// Guest describes a WebAssembly module to run, and everything that the module is given.
type Guest struct {
	Path      string
	Args      []string // starting with the module's name
	Env       map[string]string
	MemoryMiB int
	Seed      uint64
	// Compiled is a directory that caches the module's machine code.
	Compiled string
}

// Command returns the command that starts a host process for the guest.
func Command(g Guest) (process.Command, error) {
	self, err := process.Self()
	encoded, _ := json.Marshal(g) // strings and integers always encode
	return process.Command{Path: self, Args: []string{hostName, string(encoded)}}, err
}

// init turns this process into a host, if it was started by Command.
func init() {
	if len(os.Args) != 2 || os.Args[0] != hostName {
		return
	}
	var g Guest
	err := json.Unmarshal([]byte(os.Args[1]), &g)
	if err == nil {
		err = g.run(context.Background())
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		os.Exit(int(min(exit.ExitCode(), 127))) // a higher status would be mistaken for a signal
	} else if err != nil {
		// The cause comes last, where a forfeit's summary looks for it.
		cause, trace, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintln(os.Stderr, strings.TrimSpace(trace+"\n"+cause))
		os.Exit(1)
	}
	os.Exit(0)
}

func (g *Guest) run(ctx context.Context) error {
	if err := limitMemory(g.MemoryMiB + hostMiB); err != nil {
		return err
	}
	code, err := os.ReadFile(g.Path)
	if err != nil {
		return err
	}
	// Memory is reserved at once, so that growing never holds two copies.
	settings := wazero.NewRuntimeConfig().WithMemoryLimitPages(uint32(g.MemoryMiB * pagesPerMiB)).WithMemoryCapacityFromMax(true)
	host, module, err := g.compile(ctx, settings, code)
	if err != nil {
		return fmt.Errorf("not a module that can be run in %d MiB: %w", g.MemoryMiB, err)
	}
	if module.ExportedFunctions()["_start"] == nil {
		return errors.New("the module has no _start; build it as a program for WASI preview 1")
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, host); err != nil {
		return err
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], g.Seed)
	// The streams are wrapped to hide that they are files, so that the module can only read and write them.
	moduleConfig := wazero.NewModuleConfig().WithArgs(g.Args...).WithRandSource(rand.NewChaCha8(seed)).
		WithStdin(struct{ io.Reader }{os.Stdin}).WithStdout(struct{ io.Writer }{os.Stdout}).WithStderr(struct{ io.Writer }{os.Stderr}).
		WithSysNanotime().WithSysWalltime().WithSysNanosleep()
	for name, value := range g.Env {
		moduleConfig = moduleConfig.WithEnv(name, value)
	}
	_, err = host.InstantiateModule(ctx, module, moduleConfig)
	return err
}

// compile uses the cached machine code, and compiles afresh if the cache is damaged or being evicted.
func (g *Guest) compile(ctx context.Context, settings wazero.RuntimeConfig, code []byte) (wazero.Runtime, wazero.CompiledModule, error) {
	if cached, err := wazero.NewCompilationCacheWithDir(g.Compiled); err == nil {
		host := wazero.NewRuntimeWithConfig(ctx, settings.WithCompilationCache(cached))
		if module, err := host.CompileModule(ctx, code); err == nil {
			return host, module, nil
		}
		_ = os.RemoveAll(g.Compiled) // only a cache
	}
	host := wazero.NewRuntimeWithConfig(ctx, settings)
	module, err := host.CompileModule(ctx, code)
	return host, module, err
}
