package dialect

import (
	"embed"
	"strings"
)

//go:embed presets/*.yaml
var presets embed.FS

// Presets lists the names of the dialects that ship with Outflank.
func Presets() (names []string) {
	files, _ := presets.ReadDir("presets") // the folder is embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// Preset returns a preset's YAML, which is what a config could have under "protocol". Its first line is a comment
// that says whose protocol it is.
func Preset(name string) (text string, ok bool) {
	data, err := presets.ReadFile("presets/" + name + ".yaml")
	return string(data), err == nil
}
