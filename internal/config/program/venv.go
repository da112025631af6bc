package program

import "path/filepath"

// VenvPython returns the Python of a .venv beside a script, or "". Both paths are from dir.
func VenvPython(dir, script string) string {
	venv := filepath.Join(filepath.Dir(script), ".venv")
	found := pythonIn(Resolve(dir, venv))
	if found == "" {
		return ""
	}
	inside, _ := filepath.Rel(Resolve(dir, venv), found) // the one was joined to the other
	return filepath.Join(venv, inside)
}
