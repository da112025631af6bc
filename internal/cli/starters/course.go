package starters

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input"
)

// course fills in the templates of a contest's config and its instructions.
type course struct {
	// source is the embedded path of the starter bot, and File its name.
	source, File string
	// Function is true if the bot is a Python function, and not a program.
	Function bool
	// Both is true if entries may be in C++ too.
	Both bool
	// Keys are the entry's. Build and Try are for an entrant's own machine: a command, and the arguments of "engine check".
	Keys       []string
	Build, Try string
	Closes     string
	Limits     []string
}

func newCourse(language string) (*course, error) {
	program := func(source, build, command string) *course {
		return &course{source: source, Keys: []string{"build: " + build, "command: " + command, "protocol: jsonl"}, Build: build, Try: "--protocol jsonl " + command}
	}
	switch strings.ToLower(language) {
	case "", "python":
		return &course{source: "course/bot.py", Function: true, Keys: []string{"python: bot.py"}, Try: "bot.py"}, nil
	case "c++", "cpp":
		return program("cpp/bot.cpp", buildCpp, "./bot"), nil
	case "python,cpp", "cpp,python", "python,c++", "c++,python":
		keys := []string{"files: [launch.py]        # every entry gets it; it tells Python from C++", "build: python3 launch.py build", "command: python3 launch.py", "protocol: jsonl"}
		return &course{source: "course/bot.py", Function: true, Both: true, Keys: keys, Try: "bot.py"}, nil
	case "java":
		return program("Bot.java", "javac Bot.java", "java Bot"), nil
	}
	return nil, input.Errorf("--bot is %q; with --contest use python, cpp, java or python,cpp, and for another language change the config's entry", language)
}

// initCourse writes a contest's config to target, and beside it a roster, a starter bot and the entrants' instructions.
func initCourse(cmd *cobra.Command, language, target string) error {
	c, err := newCourse(language)
	if err != nil {
		return err
	}
	c.File, c.Limits = path.Base(c.source), handin.Limits()
	c.Closes = time.Now().AddDate(0, 1, 0).Format(time.DateOnly) + " 17:00"
	fill := func(name string) string {
		var text strings.Builder
		_ = template.Must(template.New(name).Parse(starter(name))).Execute(&text, c) // the templates are embedded, and tested
		return text.String()
	}
	beside := func(name string) string { return filepath.Join(filepath.Dir(target), name) }
	files := []newFile{
		{target, fill("course/course.yaml")},
		{beside("roster.csv"), starter("course/roster.csv")},
		{beside(c.File), starter(c.source)},
		{beside("INSTRUCTIONS.md"), fill("course/INSTRUCTIONS.md")},
	}
	handOut := c.File
	if c.Both {
		files = append(files, newFile{beside("bot.cpp"), starter("cpp/bot.cpp")}, newFile{beside("launch.py"), starter("course/launch.py")})
		handOut += ", bot.cpp"
	}
	if err := writeStarters(cmd, files); err != nil || target == "-" {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Put your class in %s. While that runs, get their links in another terminal:\n  outflank contest invite %s %s > links.csv\n"+
		"Send each entrant their own link, with %s and INSTRUCTIONS.md.\n",
		beside("roster.csv"), console.Argument(strings.TrimSuffix(filepath.Base(target), filepath.Ext(target))), console.Argument(beside("roster.csv")), handOut)
	return nil
}
