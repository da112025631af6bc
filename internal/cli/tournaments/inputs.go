package tournaments

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
)

// inputFlags are the flags of run, submit and status that name a file to read.
var inputFlags = []string{
	"engines", "token-file", "creds", "tls-ca", "client-cert", "client-key", "tls-cert", "tls-key", "read-token-file", "admin-token-file",
}

// checkOutputs refuses a flag that would write to one of inputs, or to a file that another flag has the command read.
func checkOutputs(cmd *cobra.Command, inputs ...string) error {
	value := func(name string) string {
		path, _ := cmd.Flags().GetString(name) // empty if the command has no such flag
		return path
	}
	for _, name := range inputFlags {
		inputs = append(inputs, value(name))
	}
	if data := value("data"); data != "" {
		inputs = append(inputs, output.StoreFiles(data, broker.Access{})...)
	}
	for _, name := range flags.OutputFiles {
		if path := value(name); path != "-" {
			if err := output.CheckNotInput("--"+name, path, inputs...); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesOf lists the files that the config at path reads: itself, its openings, and its engines' programs and files.
func filesOf(c *config.Config, path string) []string {
	files := slices.AppendSeq([]string{path, c.BookFile}, maps.Values(c.Sources))
	for i := range c.Spec.Engines {
		e := &c.Spec.Engines[i]
		if e.Python != "" && e.Files == "" {
			files = append(files, program.LocateBot(c.Spec.Dir, e).File)
		}
		if len(e.Command) == 0 || e.Files != "" {
			continue
		}
		// A program that is not on this machine has no files here.
		if p, err := program.Find(c.Spec.Dir, e, e.Values(0)); err == nil {
			files = append(files, p.Path)
			for _, arg := range e.Build.Files {
				files = append(files, program.Resolve(p.Dir, program.FileOf(p.Args[arg])))
			}
		}
	}
	return files
}
