package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rfq/exec"
	"rfq/plan/bind"
	"rfq/reader"
	"rfq/sql"
)

const stdinPath = "-"

var errNoMatch = errors.New("no file matches this pattern")

func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &exec.FileError{Path: path, Err: err}
}

// find returns the files of a path, in order of their names. A relative path that
// leads nowhere from the working directory is tried from Dir.
func (s *Statement) find(path string, format bind.Format) ([]*reader.File, error) {
	switch {
	case path == "":
		return nil, errors.New("the path is empty")
	case path == stdinPath && s.catalog.Stdin == nil:
		return nil, errors.New("there is no standard input to read as a table")
	case path == stdinPath:
		return s.spool("standard input", s.catalog.Stdin)
	case strings.Contains(path, "://"):
		return nil, fileError(path, errors.New("only local files are supported; download it first, or pipe it in and read '-'"))
	}
	files, err := s.expand(path, format)
	if !isAbsent(err) {
		return files, err
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fileError(path, err)
		}
		return s.expand(filepath.Join(home, rest), format)
	}
	if s.catalog.Dir != "" && !filepath.IsAbs(path) {
		if files, inDir := s.expand(filepath.Join(s.catalog.Dir, path), format); !isAbsent(inDir) {
			return files, inDir
		}
	}
	return nil, withNearestFile(path, err)
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoMatch) }

// withNearestFile adds to the error for a missing file the name beside it that may have been meant.
func withNearestFile(path string, err error) error {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // without them there is no suggestion
	extension := filepath.Ext(name)
	var stems []string // so that a shared extension does not make short names alike
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), extension); ok && entry.Name() != name {
			stems = append(stems, stem)
		}
	}
	stem, ok := sql.Nearest(strings.TrimSuffix(name, extension), stems)
	if !ok || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fmt.Errorf("%w; did you mean '%s'?", err, dir+stem+extension)
}

func (s *Statement) expand(path string, format bind.Format) ([]*reader.File, error) {
	if spool := s.catalog.spools[path]; spool != nil {
		return []*reader.File{spool}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.ContainsAny(path, "*?[{"):
		return s.glob(path)
	case err != nil:
		return nil, fileError(path, err)
	case info.IsDir():
		return s.folder(path, format)
	case info.Mode().IsRegular():
		return []*reader.File{reader.NewFile(path, info)}, nil
	}
	return s.spoolPipe(path)
}

// glob takes the folders at the start of a pattern literally as far as they exist.
func (s *Statement) glob(pattern string) ([]*reader.File, error) {
	base, rest := filepath.Split(pattern)
	for base != "" {
		parent, last := filepath.Split(filepath.Clean(base))
		if _, err := os.Stat(base); err == nil || last == "" {
			break
		}
		base, rest = parent, last+"/"+rest
	}
	files, err := s.match(base, rest)
	if errors.Is(err, doublestar.ErrBadPattern) || err == nil && len(files) == 0 {
		return nil, fileError(pattern, errNoMatch)
	}
	return files, err
}

// match returns the files under base that fit a pattern. It leaves out auxiliary
// files and folders unless the pattern has a part that starts like theirs.
func (s *Statement) match(base, pattern string) ([]*reader.File, error) {
	names, err := doublestar.Glob(os.DirFS(filepath.Clean(base)), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fileError(filepath.Join(base, pathErr.Path), err)
	} else if err != nil {
		return nil, err
	}
	slices.Sort(names)
	unwanted := func(part string) bool { return isAuxiliary(part) && !strings.Contains("/"+pattern, "/"+part[:1]) }
	var files []*reader.File
	var underscored []string
	for _, name := range slices.Compact(names) {
		path, parts := filepath.Join(base, name), strings.Split(name, "/")
		if i := slices.IndexFunc(parts, unwanted); i >= 0 {
			if parts[i][0] == '_' {
				underscored = append(underscored, path)
			}
			continue
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, fileError(path, err)
		case info.Mode().IsRegular():
			files = append(files, reader.NewFile(path, info))
		default:
			s.note("%s is left out: it is a link to a folder, or not a regular file", path)
		}
	}
	s.noteUnderscored(underscored, files)
	return files, nil
}

// noteUnderscored tells of the files left out for an underscore that may be data: they have the extension of one that is read.
func (s *Statement) noteUnderscored(paths []string, read []*reader.File) {
	extensions := map[string]bool{}
	for _, file := range read {
		_, ext := extension(file.Path)
		extensions[ext] = ext != ""
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { _, ext := extension(path); return !extensions[ext] })
	const why = "left out, since a name in the path starts with _; a glob that has the _ reads such files"
	switch {
	case len(paths) == 1:
		s.note("%s is "+why, paths[0])
	case len(paths) > 1:
		s.note("%s and %d more are "+why, paths[0], len(paths)-1)
	}
}

// isAuxiliary recognises what tools keep beside data: .crc files, _SUCCESS, _temporary.
func isAuxiliary(name string) bool {
	_, format := splitExtension(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && format == bind.AnyFormat && !strings.Contains(name, "=")
}

// folder returns the files at any depth. If some have the extension of the format,
// or of any if none is asked for, the others are left out with a note.
func (s *Statement) folder(path string, format bind.Format) ([]*reader.File, error) {
	if _, err := os.Stat(filepath.Join(path, "_delta_log")); err == nil {
		return nil, fileError(path, fmt.Errorf("a Delta Lake table is not supported, since only its log says which rows are current; to read all its files, write '%s'", filepath.Join(path, "**", "*.parquet")))
	}
	files, err := s.match(path, "**")
	if err != nil {
		return nil, err
	}
	var data, others []*reader.File
	for _, file := range files {
		if _, own := splitExtension(file.Path); own != bind.AnyFormat && (format == bind.AnyFormat || own == format) {
			data = append(data, file)
		} else {
			others = append(others, file)
		}
	}
	switch {
	case len(files) == 0:
		return nil, fileError(path, errors.New("the folder has no data files"))
	case data == nil:
		return files, nil
	case len(others) == 1:
		s.note("%s is left out of its folder's table for its extension", others[0].Path)
	case len(others) > 1:
		s.note("%s and %d more files are left out of their folder's table for their extensions", others[0].Path, len(others)-1)
	}
	return data, nil
}
