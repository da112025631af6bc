package contests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func folderWith(t *testing.T, name string, files ...string) string {
	dir := filepath.Join(t.TempDir(), name)
	for _, file := range files {
		path := filepath.Join(dir, file)
		check.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check.NoError(t, os.WriteFile(path, []byte(file), 0o600))
	}
	return dir
}

func TestAFolderIsSentWithoutWhatNoBotNeeds(t *testing.T) {
	for name, top := range map[string]string{"mine": "mine", ".hidden": "entry"} {
		u, err := pack(folderWith(t, name, "bot.py", "lib/a.py", ".git/config", ".env", "env/pyvenv.cfg", "lib/__pycache__/a.pyc"))
		check.NoError(t, err)
		sent := regexp.MustCompile(`filename="[^"]*"`).FindAllString(string(u.body), -1)
		check.Equal(t, "the parts", fmt.Sprint(sent), fmt.Sprintf(`[filename="%s/bot.py" filename="%[1]s/lib/a.py"]`, top))
	}
}

func TestWhatTheServerWouldRefuseIsNotSent(t *testing.T) {
	large := folderWith(t, "large", "bot.py", "weights")
	check.NoError(t, os.Truncate(filepath.Join(large, "weights"), handin.MaxUploadMiB<<20+1))
	var many []string
	for i := range handin.MaxFiles + 1 {
		many = append(many, fmt.Sprint(i))
	}
	for path, want := range map[string]string{
		large:                           "limit of 32 MiB",
		filepath.Join(large, "weights"): "limit of 32 MiB",
		filepath.Join(large, "gone"):    "cannot read",
		folderWith(t, "many", many...):  "limit of 1,000 files",
		folderWith(t, "empty", ".git"):  "has no files",
	} {
		_, err := pack(path)
		check.Contains(t, fmt.Sprint(err), want)
	}
}
