package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"

	"github.com/google/pprof/profile"
)

func profileCommand(flags *flag.FlagSet) func(*harness) error {
	out := flags.String("out", "../default.pgo", "the file for the merged profile")
	var all []*profile.Profile // of every suite so far
	return func(h *harness) error {
		path := filepath.Join(h.scratch, "cpu.prof")
		rfq, err := h.rfqWith("rfq", "--cpuprofile", path)
		if err != nil {
			return err
		}
		for _, j := range h.jobs {
			if _, err := h.command(rfq, j).Output(); err != nil {
				return err
			}
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			p, err := profile.ParseData(data)
			if err != nil {
				return err
			}
			all = append(all, withoutPaths(p))
		}
		merged, err := profile.Merge(all)
		if err != nil {
			return err
		}
		var data bytes.Buffer
		if err := merged.Write(&data); err != nil {
			return err
		}
		return os.WriteFile(*out, data.Bytes(), 0o644)
	}
}

// withoutPaths drops what is particular to a machine. The compiler goes by the names of functions.
func withoutPaths(p *profile.Profile) *profile.Profile {
	for _, f := range p.Function {
		f.Filename = ""
	}
	for _, m := range p.Mapping {
		m.File = filepath.Base(m.File)
	}
	return p
}
