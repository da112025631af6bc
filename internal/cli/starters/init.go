// Package starters holds the command init, and the starter configs and bots that it writes.
package starters

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/input"
)

//go:embed *.yaml bot.py Bot.java go/bot.go
var embedded embed.FS

func starter(name string) string {
	data, _ := embedded.ReadFile(name) // go:embed fails the build if a file is missing
	return string(data)
}

// starterBot returns the embedded path of a language's bot, and the command that runs the bot.
func starterBot(language string) (file, runner string, err error) {
	switch strings.ToLower(language) {
	case "python":
		if runtime.GOOS == "windows" {
			return "bot.py", "python", nil
		}
		return "bot.py", "python3", nil
	case "java":
		return "Bot.java", "java", nil
	case "go":
		return "go/bot.go", "go run", nil
	}
	return "", "", input.Errorf("--bot is %q; use python, java or go", language)
}

// Command returns the command init.
func Command() *cobra.Command {
	var language string
	var timeout time.Duration
	var fromGit bool
	cmd := &cobra.Command{
		Use:   "init [FOLDER] [FILE]",
		Short: "Write a starter config and bot, or a config for a folder of bots",
		Long: `Write a commented starter config to FILE (default tournament.yaml), or to stdout
for -. With --bot, write a short bot beside it too. It never overwrites a file.

With --git, write a match of a repository's working tree against its main
branch, and guess how it is built. On a terminal, plain init offers that.

With a FOLDER, write a config for the bots in it. Each file or folder there may
be one. It RUNS their programs, with no sandbox, to find out what they speak.`,
		Example: `  outflank init
  outflank init league.yaml
  outflank init --bot python
  outflank init --git match.yaml
  outflank init submissions`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && program.IsDir(args[0]) {
				args = args[1:]
			}
			return flags.OptionalArg(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch folder := len(args) > 0 && program.IsDir(args[0]); {
			case timeout < 0:
				return input.Errorf("--timeout cannot be negative")
			case fromGit && (folder || language != ""):
				return input.Errorf(`--git takes no folder and no --bot; in the engine's repository, run "outflank init --git match.yaml"`)
			case folder && language != "":
				return input.Errorf("%s is a folder; with --bot, name the config's file, as in %s", args[0], filepath.Join(args[0], "tournament.yaml"))
			case folder:
				return initFolder(cmd, args[0], append(args, "tournament.yaml")[1], timeout)
			}
			target := append(args, "tournament.yaml")[0]
			if language != "" {
				return initBot(cmd, language, target)
			} else if fromGit {
				return initMatch(cmd, target)
			}
			return initPlain(cmd, target)
		},
	}
	cmd.Flags().StringVar(&language, "bot", "", "write a starter bot in `LANGUAGE`: python, java or go")
	cmd.Flags().BoolVar(&fromGit, "git", false, "write a match of the working tree against the main branch")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "with a FOLDER, wait `TIME` for each start and move (default 10s)")
	return cmd
}

func initPlain(cmd *cobra.Command, target string) error {
	config, hint := starterConfig(cmd, target)
	if err := cmd.Context().Err(); err != nil {
		return err // Ctrl-C at the question
	} else if err := writeStarters(cmd, []newFile{{target, config}}); err != nil {
		return err
	}
	if target != "-" {
		fmt.Fprint(cmd.ErrOrStderr(), hint)
	}
	return nil
}

func initMatch(cmd *cobra.Command, target string) error {
	match, err := findBranchMatch(filepath.Dir(target))
	if err != nil {
		return err
	}
	if err := writeStarters(cmd, []newFile{{target, match.config()}}); err != nil {
		return err
	}
	fmt.Fprint(cmd.ErrOrStderr(), match.advice)
	return nil
}

func initBot(cmd *cobra.Command, language, target string) error {
	file, runner, err := starterBot(language)
	if err != nil {
		return err
	}
	name := path.Base(file)
	config := strings.NewReplacer("COMMAND", runner+" "+name, "FILE", name).Replace(starter("bot.yaml"))
	return writeStarters(cmd, []newFile{{target, config}, {filepath.Join(filepath.Dir(target), name), starter(file)}})
}

type newFile struct{ path, content string }

// writeStarters writes the files, or none if any exists. The first is the config.
func writeStarters(cmd *cobra.Command, files []newFile) error {
	for i, file := range files {
		_, err := os.Lstat(file.path)
		if err == nil && i == 0 && file.path != "-" {
			return input.Errorf(`%s already exists; give another name, as in "outflank init league.yaml"`, file.path)
		} else if err == nil && i > 0 {
			return input.Errorf("%s already exists; move it, or start in another directory", file.path)
		}
	}
	var written []string
	for _, file := range files {
		if file.path == "-" {
			if _, err := fmt.Fprint(cmd.OutOrStdout(), file.content); err != nil {
				return err
			}
			continue
		}
		f, err := os.OpenFile(file.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return input.Errorf("%v", err)
		}
		_, err = f.WriteString(file.content)
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
		written = append(written, file.path)
	}
	if len(written) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Play it with: outflank run %s\n", strings.Join(written, " and "), files[0].path)
	}
	return nil
}
