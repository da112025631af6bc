package program

import (
	"regexp"
	"strings"
)

const dottedName = `[\pL\pN_.]`

var (
	comment         = regexp.MustCompile(`#.*`)
	importStatement = regexp.MustCompile(`(?m)(?:^|[;:\x{feff}])[ \t]*import[ \t]+([^\n;]+)`)
	fromStatement   = regexp.MustCompile(`\bfrom\b[ \t]*(` + dottedName + `+?)[ \t]*\bimport\b[ \t]*(\([^)]*|[^\n;]+)`)
	importCall      = regexp.MustCompile(`\b(?:import_module|__import__)\(\s*["'](` + dottedName + `+)["']`)
	// importedName matches the start of each item of a list such as "a.b as c, d".
	importedName = regexp.MustCompile(`(?:^\(?|,)\s*(` + dottedName + `+|\*)`)

	// hostImports has what the host imports for a bot that defines one of these methods.
	hostImports = map[string][]string{
		"def get_move(": {"board"},
		"def play(":     {".OthelloGame", "othello.OthelloGame"},
	}
)

// importsOf lists the modules that a Python source may import, as written: a relative name starts with a dot, and
// "a.*" is any module of the package a. It errs towards too many, such as an import in a text, since most names are
// not among the bot's files anyway. It misses only names that the program computes.
func importsOf(source string) (names []string) {
	source = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "\n").Replace(comment.ReplaceAllString(source, ""))
	addEach := func(prefix, list string) {
		for _, item := range importedName.FindAllStringSubmatch(list, -1) {
			names = append(names, prefix+item[1])
		}
	}
	for _, found := range importStatement.FindAllStringSubmatch(source, -1) {
		addEach("", found[1])
	}
	for _, found := range fromStatement.FindAllStringSubmatch(source, -1) {
		if !strings.HasSuffix(found[1], ".") {
			found[1] += "."
		}
		addEach(found[1], found[2])
	}
	for _, found := range importCall.FindAllStringSubmatch(source, -1) {
		names = append(names, found[1])
	}
	return names
}
