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

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/input"
)

//go:embed *.yaml bot.py Bot.java go/bot.go cpp/bot.cpp course
var embedded embed.FS

func starter(name string) string {
	data, _ := embedded.ReadFile(name) // go:embed fails the build if a file is missing
	return string(data)
}

const buildCpp = "g++ -O2 -o bot bot.cpp"

// starterBot returns the embedded path of a language's bot, and the keys of a config that run the bot.
func starterBot(language string) (file, keys string, err error) {
	switch strings.ToLower(language) {
	case "python":
		if runtime.GOOS == "windows" {
			return "bot.py", "command: python bot.py", nil
		}
		return "bot.py", "command: python3 bot.py", nil
	case "java":
		return "Bot.java", "command: java Bot.java", nil
	case "go":
		return "go/bot.go", "command: go run bot.go", nil
	case "c++", "cpp":
		return "cpp/bot.cpp", "build: " + buildCpp + "\n    command: ./bot", nil
	}
	return "", "", input.Errorf("--bot is %q; use python, java, go or cpp", language)
}

// Command returns the command init.
func Command() *cobra.Command {
	var language string
	var timeout time.Duration
	var fromGit, contest bool
	cmd := &cobra.Command{
		Use:   "init [FOLDER] [FILE]",
		Short: "Write a starter config and bot, or a config for a folder of bots",
		Long: `Write a commented starter config to FILE (default tournament.yaml), or to stdout
for -. With --bot, write a short bot beside it too. It never overwrites a file.

With --contest, write a course: a contest's config (default course.yaml), a sample
roster, a starter bot, and instructions for entrants. --bot chooses their language;
--bot python,cpp lets each of them choose.

With --git, write a match of a repository's working tree against its main
branch, and guess how it is built. On a terminal, plain init offers that.

With a FOLDER, write a config for the bots in it. Each file or folder there may
be one. It RUNS their programs, with no sandbox, to find out what they speak.`,
		Example: `  outflank init
  outflank init league.yaml
  outflank init --bot python
  outflank init --contest --bot cpp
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
			case contest && fromGit:
				return input.Errorf("--contest and --git write different configs; leave one out")
			case contest && folder:
				return initCourse(cmd, language, filepath.Join(args[0], append(args, "course.yaml")[1]))
			case contest:
				return initCourse(cmd, language, append(args, "course.yaml")[0])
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
	cmd.Flags().StringVar(&language, "bot", "", "write a starter bot in `LANGUAGE`: python, java, go or cpp")
	cmd.Flags().BoolVar(&contest, "contest", false, "write a contest for a class, with a roster, a starter bot and instructions")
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
	file, keys, err := starterBot(language)
	if err != nil {
		return err
	}
	name := path.Base(file)
	config := strings.NewReplacer("command: COMMAND", keys, "FILE", name).Replace(starter("bot.yaml"))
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
		list := strings.Replace(strings.Join(written, " and "), " and ", ", ", max(0, len(written)-2))
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Play it with: outflank run %s\n", list, console.Argument(files[0].path))
	}
	return nil
}
