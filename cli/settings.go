package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"rfq/engine"
	"rfq/reader"
	"rfq/rf"
	"rfq/writer"
)

// Limits on the flags' values.
const (
	maxThreads = 1024
	maxCount   = math.MaxInt32
	// A Bloom filter for less than leastBloomRate is larger than its keys' hashes.
	leastBloomRate                = 1e-12
	leastBloomSize, mostBloomSize = 8, 4 << 30
)

const terminalRows = 40

// settings is what the flags, and later the shell's commands, have asked for.
type settings struct {
	engine  engine.Options
	scripts []string

	output     writer.Options
	outputPath string
	maxRows    *int // nil for the default

	explain              bool
	planFormat, planPath string

	quiet, timer bool
	runs         int
	profilePath  string
}

func newSettings() *settings {
	return &settings{
		engine: engine.Options{
			Dir:     ".",
			Tables:  map[string]string{},
			CSV:     map[string]reader.Option{},
			Params:  map[string]string{},
			Stdin:   os.Stdin,
			Threads: runtime.GOMAXPROCS(0),
		},
		runs: defaultRuns,
	}
}

// defaultMemoryLimit leaves half to the page cache, the garbage collector and other programs.
func defaultMemoryLimit() int64 {
	const assumed = 4 << 30
	total, err := memlimit.FromSystem()
	if err != nil {
		total = assumed
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		total = min(total, container)
	}
	return int64(total / 2)
}

var (
	filterModeNames = []string{"pushdown", "operator", "off"}
	filterModes     = []rf.Mode{rf.Pushdown, rf.Operator, rf.Off}
)

func (s *settings) setFilterMode(value string) error {
	i, err := choose(value, filterModeNames)
	if err == nil {
		s.engine.Filters.Mode = filterModes[i]
	}
	return err
}

func (s *settings) setBloomRate(value string) error {
	rate, err := strconv.ParseFloat(value, 64)
	if value != "auto" && (err != nil || math.IsNaN(rate) || rate < leastBloomRate || rate >= 1) {
		return fmt.Errorf("give a rate between 0 and 1, such as 0.01 (at least %g), or auto", leastBloomRate)
	}
	s.engine.Filters.FPR = rate
	return nil
}

func (s *settings) setBloomSize(value string) error {
	var bytes int64
	if value != "auto" && (size(&bytes)(value) != nil || bytes < leastBloomSize || bytes > mostBloomSize) {
		return fmt.Errorf("give a size from %d B to %s, such as 64KiB, or auto", leastBloomSize, humanize.IBytes(mostBloomSize))
	}
	s.engine.Filters.Size = bytes
	return nil
}

func (s *settings) setFormat(value string) error {
	i, err := choose(value, writer.Formats())
	if err == nil {
		s.output.Format = writer.Format(writer.Formats()[i])
	}
	return err
}

func (s *settings) setOutputDelimiter(value string) error {
	s.output.Delimiter = strings.ReplaceAll(value, `\t`, "\t")
	return nil
}

func (s *settings) setMaxRows(value string) error {
	rows := new(int)
	err := number(rows, 0, maxCount)(value)
	if err == nil {
		s.maxRows = rows
	}
	return err
}

func (s *settings) setPlanFormat(value string) error {
	i, err := choose(value, planFormatNames)
	if err == nil {
		s.planFormat = planFormatNames[i]
	}
	return err
}

func choose(value string, names []string) (int, error) {
	if i := slices.Index(names, strings.ToLower(value)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("give one of %s", strings.Join(names, ", "))
}

// Each function below returns one that checks a flag's value and stores it.

func text(to *string) func(string) error {
	return func(value string) error {
		*to = value
		return nil
	}
}

func path(to *string) func(string) error {
	return func(value string) error {
		if *to = value; value == "" {
			return errors.New("the path is empty")
		}
		return nil
	}
}

func folder(to *string) func(string) error {
	return func(value string) error {
		info, err := os.Stat(value)
		if err == nil && !info.IsDir() {
			err = errors.New("this is not a folder")
		}
		*to = value
		return fileError(value, err)
	}
}

func number(to *int, least, most int) func(string) error {
	return func(value string) (err error) {
		if *to, err = strconv.Atoi(value); err != nil || *to < least || *to > most {
			return fmt.Errorf("give a whole number from %d to %s", least, humanize.Comma(int64(most)))
		}
		return nil
	}
}

func size(to *int64) func(string) error {
	return func(value string) error {
		bytes, err := humanize.ParseBytes(value)
		if err != nil || bytes == 0 || bytes > math.MaxInt64/2 {
			return errors.New("give a size such as 512MiB or 2GB")
		}
		*to = int64(bytes)
		return nil
	}
}

func pairs(to map[string]string, example string) func(string) error {
	return func(pair string) error {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return fmt.Errorf("give a name, = and a value, such as %s", example)
		}
		for earlier := range to {
			if strings.EqualFold(earlier, name) {
				return fmt.Errorf("%s is given twice", name)
			}
		}
		to[name] = value
		return nil
	}
}
