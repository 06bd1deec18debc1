package csv

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func gzipMember(t *testing.T, header gzip.Header, text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	w.Header = header
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal("the member cannot be written")
	}
	return out.String()
}

func TestArchiveCutInALaterMemberIsRefused(t *testing.T) {
	const rowsInMember = 5000
	dir, header := t.TempDir(), gzip.Header{Name: "part.csv", Comment: "more", Extra: []byte("BC\x02\x00..")}
	middle, last := gzipMember(t, header, strings.Repeat("1,x\n", rowsInMember)), gzipMember(t, header, "2,y\n")
	for _, members := range []int{0, 15} { // the longer archive is read ahead
		start := gzipMember(t, header, "a,b\n") + strings.Repeat(middle, members) + gzipMember(t, header, "")
		if got, err := (setup{threads: 2}).read(dir, start+last); err != nil || len(got.rows) != members*rowsInMember+1 {
			t.Fatalf("after %d members: rows are lost, or %v", members, err)
		}
		for kept := 1; kept < len(last); kept++ {
			if _, err := (setup{threads: 2}).read(dir, start+last[:kept]); err == nil || !strings.Contains(err.Error(), "gzip data is cut short") {
				t.Errorf("%d bytes after %d members: got %v", kept, members, err)
			}
		}
	}
}
