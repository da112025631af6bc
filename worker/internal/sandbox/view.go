package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// systemPaths are the patterns of what every sandbox shows. The rest of /usr is left out, since people keep projects
// and settings there.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share", "/usr/games",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/include", "/usr/local/share",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/java", "/etc/java-*", "/etc/crypto-policies",
}

var systemSearchPath = []string{"/usr/local/bin", "/usr/bin", "/bin", "/usr/games"}

// View is the part of the worker's files that a sandbox shows, read-only and in the same places. Its zero value
// shows the system's programs and libraries.
type View struct {
	shown, hidden []mount
	// seenAlready lie within something else that is shown. They need showing only if a folder above them is hidden.
	seenAlready []mount
	// programDirs go before the system's in PATH.
	programDirs []string
}

// mount is one path of a View.
type mount struct {
	path string
	// source is path with its links followed. It is "" if path is shown as a link, or is hidden.
	source string
	// link is the target of a link, which is never followed outside the sandbox.
	link string
	// isDir is set for a hidden folder.
	isDir bool
}

func mountOf(path string) (m mount, exists bool) {
	if target, err := os.Readlink(path); err == nil {
		return mount{path: path, link: target}, true
	}
	source, err := filepath.EvalSymlinks(path)
	return mount{path: path, source: source}, err == nil
}

func systemMounts() (mounts []mount) {
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern) // the patterns are valid
		for _, path := range paths {
			if m, exists := mountOf(path); exists {
				mounts = append(mounts, m)
			}
		}
	}
	return mounts
}

func isSystem(path string) bool {
	return slices.ContainsFunc(systemPaths, func(dir string) bool { return within(dir, path) })
}

func within(dir, path string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func anyHolds(mounts []mount, path string) bool {
	return slices.ContainsFunc(mounts, func(m mount) bool { return within(m.path, path) })
}

func (v *View) add(m mount) {
	if isSystem(m.path) || anyHolds(v.shown, m.path) {
		v.seenAlready = append(v.seenAlready, m)
	} else {
		v.shown = append(v.shown, m)
	}
}

// show adds a file, folder or link, if it exists.
func (v *View) show(path string) {
	if m, exists := mountOf(path); exists {
		v.add(m)
	}
}

// ShowFile adds one regular file, by its absolute path. Anything else is passed over.
func (v *View) ShowFile(path string) {
	source, err := filepath.EvalSymlinks(path)
	if err == nil && filepath.IsAbs(path) && isRegular(source) {
		v.add(mount{path: filepath.Clean(path), source: source})
	}
}

// ShowProgram adds a program with its installation, or else alone, and has PATH find it.
func (v *View) ShowProgram(path string) {
	if v.ShowInstallation(BehindShim(path)) != path {
		v.ShowFile(path)
		v.programDirs = append(v.programDirs, filepath.Dir(path))
	}
}

// Hide covers those of the worker's files and folders that lie within something that is shown. It must be called last.
func (v *View) Hide(paths ...string) {
	shown := slices.Concat(systemMounts(), v.shown)
	for _, path := range paths {
		private, err := filepath.Abs(path)
		if err == nil {
			private, err = filepath.EvalSymlinks(private)
		}
		if path == "" || err != nil {
			continue
		}
		for _, m := range shown {
			if rest, inside := strings.CutPrefix(private, m.source+"/"); inside && m.source != "" {
				v.hidden = append(v.hidden, mount{path: filepath.Join(m.path, rest), isDir: isDir(private)})
			}
		}
	}
}

// mounts lists the whole view, each folder before what is in it.
func (v *View) mounts() []mount {
	all := slices.Concat(systemMounts(), v.shown, v.hidden)
	for _, m := range v.seenAlready {
		if anyHolds(v.hidden, m.path) {
			all = append(all, m)
		}
	}
	// To mount beneath a link, bwrap would follow that while it can still reach all of the worker's files.
	links := slices.DeleteFunc(slices.Clone(all), func(m mount) bool { return m.link == "" })
	all = slices.DeleteFunc(all, func(m mount) bool { return anyHolds(links, filepath.Dir(m.path)) })
	slices.SortStableFunc(all, func(a, b mount) int { return cmp.Compare(a.path, b.path) })
	return slices.CompactFunc(all, func(a, b mount) bool { return a.path == b.path })
}

func (v *View) searchPath() string {
	return strings.Join(slices.Concat(v.programDirs, systemSearchPath), ":")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
