package cli

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/input"
)

//go:embed starters/*.yaml starters/bot.py starters/Bot.java starters/go/bot.go
var starters embed.FS

func starter(name string) string {
	data, _ := starters.ReadFile("starters/" + name) // the build has made sure of it
	return string(data)
}

// starterBot gives the path of a language's bot among the starters, and the words that run it.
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

func newInit() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented starter config, and a starter bot",
		Long: `Write a commented starter config to FILE (default tournament.yaml), or to stdout
for -. With --bot, write a short bot beside it too. It never overwrites a file.`,
		Example: `  outflank init
  outflank init league.yaml
  outflank init --bot python`,
		Args: takes("[FILE]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			target := append(args, "tournament.yaml")[0]
			files := [][2]string{{target, starter("tournament.yaml")}}
			if language != "" {
				file, runner, err := starterBot(language)
				if err != nil {
					return err
				}
				name := path.Base(file)
				files[0][1] = strings.NewReplacer("COMMAND", runner+" "+name, "FILE", name).Replace(starter("bot.yaml"))
				files = append(files, [2]string{filepath.Join(filepath.Dir(target), name), starter(file)})
			}
			return writeStarters(cmd, files)
		},
	}
	cmd.Flags().StringVar(&language, "bot", "", "write a starter bot in `LANGUAGE`: python, java or go")
	return cmd
}

// writeStarters takes paths and contents, the config's first. It writes none if one exists.
func writeStarters(cmd *cobra.Command, files [][2]string) error {
	var written []string
	for i, file := range files {
		if _, err := os.Lstat(file[0]); err == nil && i == 0 && file[0] != "-" {
			return input.Errorf(`%s already exists; give another name, as in "outflank init league.yaml"`, file[0])
		} else if err == nil && i > 0 {
			return input.Errorf("%s already exists; move it, or start in another directory", file[0])
		}
	}
	for _, file := range files {
		if file[0] == "-" {
			if _, err := fmt.Fprint(cmd.OutOrStdout(), file[1]); err != nil {
				return err
			}
			continue
		}
		f, err := os.OpenFile(file[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return input.Errorf("%v", err)
		}
		_, err = f.WriteString(file[1])
		if err = errors.Join(err, f.Close()); err != nil {
			return err
		}
		written = append(written, file[0])
	}
	if len(written) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Play it with: outflank run %s\n", strings.Join(written, " and "), files[0][0])
	}
	return nil
}
