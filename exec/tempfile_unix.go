//go:build !windows

package exec

import (
	"errors"
	"os"
)

// openTemp unlinks the file at once, so that it is gone however the process ends.
func openTemp(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "rfq-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
