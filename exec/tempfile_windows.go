package exec

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openTemp has the system delete the file when it is closed, however the process ends.
func openTemp(dir string) (*os.File, error) {
	name := filepath.Join(dir, "rfq-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
