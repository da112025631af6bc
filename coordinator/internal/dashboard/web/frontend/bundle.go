package frontend

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// The scripts import and export only in these two forms, so that bundling needs no JavaScript parser.
var (
	importLine = regexp.MustCompile(`(?m)^import (\{[^}]*\}) from '([^']+)';$`)
	exportLine = regexp.MustCompile(`(?m)^export ((?:async )?(?:function|const|class) (\w+))`)
)

// Bundle joins a module and all that it imports into one script, because a page
// opened from disk may not load modules. Each module keeps a scope of its own.
func Bundle(entry string) string {
	var script strings.Builder
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source := importLine.ReplaceAllStringFunc(string(Asset(name)), func(line string) string {
			parts := importLine.FindStringSubmatch(line)
			imported := path.Join(path.Dir(name), parts[2])
			add(imported)
			return fmt.Sprintf("const %s = modules[%q];", parts[1], imported)
		})
		var exported []string
		for _, found := range exportLine.FindAllStringSubmatch(source, -1) {
			exported = append(exported, found[2])
		}
		fmt.Fprintf(&script, "modules[%q] = (() => {\n%sreturn {%s};\n})();\n", name, exportLine.ReplaceAllString(source, "$1"), strings.Join(exported, ", "))
	}
	add(entry)
	return "const modules = {};\n" + script.String()
}
