package web

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// The scripts keep to these two forms, so that joining them needs no JavaScript parser.
var (
	importLine = regexp.MustCompile(`(?m)^import (\{[^}]*\}) from '([^']+)';$`)
	exportLine = regexp.MustCompile(`(?m)^export ((?:async )?(?:function|const|class) (\w+))`)
)

// link joins a module and those that it imports into one script, since a page
// on disk may not load others. Each keeps a scope of its own.
func link(entry string) string {
	var script strings.Builder
	linked := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if linked[name] {
			return
		}
		linked[name] = true
		source := importLine.ReplaceAllStringFunc(string(asset(name)), func(line string) string {
			parts := importLine.FindStringSubmatch(line)
			other := path.Join(path.Dir(name), parts[2])
			add(other)
			return fmt.Sprintf("const %s = modules[%q];", parts[1], other)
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
