package writer

import "context"

// Bytes puts data at path as File puts rows there: a file is replaced whole or not at all.
func Bytes(ctx context.Context, path string, data []byte) error {
	target, err := openPath(ctx, path)
	if err != nil {
		return fileError(path, err)
	}
	defer target.discard()
	if _, err = target.Write(data); err == nil {
		err = target.commit()
	}
	return fileError(path, err)
}
