package catalog

import (
	"errors"
	"io"

	"rfq/exec"
	"rfq/plan/bind"
	"rfq/reader"
	"rfq/rf/stored"
)

// OpenFilter returns the filter in the file at path, which is looked for as a table's is.
func (s *Statement) OpenFilter(path string) (*stored.Filter, error) {
	if s.filters[path] == nil {
		files, err := s.find(path, bind.AnyFormat)
		if err != nil {
			return nil, err
		}
		if len(files) != 1 {
			return nil, fileError(path, errors.New("might_contain takes one filter file; join several with rfq filter merge"))
		}
		if s.filters[path], err = readFilter(files[0]); err != nil {
			return nil, err
		}
	}
	return s.filters[path], nil
}

func readFilter(file *reader.File) (*stored.Filter, error) {
	handle, err := file.Open()
	if err != nil {
		return nil, err
	}
	filter, err := stored.Read(io.NewSectionReader(handle, 0, file.Size()))
	if changed := handle.Close(); changed != nil {
		return nil, changed
	}
	if _, named := errors.AsType[*exec.FileError](err); err != nil && !named {
		err = fileError(file.Path, err)
	}
	return filter, err
}
