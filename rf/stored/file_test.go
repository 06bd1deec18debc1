package stored_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"rfq/rf/stored"
	"rfq/vec"
)

// goldenKeys has a column of each family of types.
func goldenKeys(t *testing.T) []*vec.Vector {
	return []*vec.Vector{
		column(t, vec.BigInt.Type(), "-1", "0", "9000000000"),
		column(t, vec.DecimalType(30, 3), "1.500", "-20", "123456789012345678901234.100"),
		column(t, vec.Double.Type(), "-0.0", "nan", "0.1"),
		column(t, vec.Varchar.Type(), "", "żółw", strings.Repeat("m", 300)),
		column(t, vec.Blob.Type(), `\x00`, `\xFF`, "a"),
		column(t, vec.Date.Type(), "1969-07-20", "infinity", "2031-01-01"),
		column(t, vec.Timestamp.Type(), "2031-01-01 01:02:03.000004", "-infinity", "1970-01-01"),
		column(t, vec.Time.Type(), "00:00:01", "12:00:00", "23:59:59.5"),
		column(t, vec.Interval.Type(), "1 month", "-3 hours", "2 days"),
		column(t, vec.Boolean.Type(), "true", "false", "true"),
	}
}

// The golden file is never rewritten: files like it exist, and every release must read them.
func TestGoldenFile(t *testing.T) {
	golden, err := os.ReadFile("testdata/version1.rf")
	if err != nil {
		t.Fatal(err)
	}
	if made := build(t, stored.Sizing{Keys: 20, Rate: 0.001}, goldenKeys(t)...).Encode(); !bytes.Equal(made, golden) {
		t.Errorf("got\n%q\nwant\n%q", made, golden)
	}
	f, err := stored.Read(bytes.NewReader(golden))
	if err != nil {
		t.Fatal(err)
	}
	if rows := passing(t, f, goldenKeys(t)...); len(rows) != 3 {
		t.Errorf("only the keys %v pass", rows)
	}
}

// TestBitsAreWhereTheManualSays works out the key (1.50, 'tea') by docs/global-filters.md.
func TestBitsAreWhereTheManualSays(t *testing.T) {
	const size = 100
	f := build(t, stored.Sizing{Keys: 150, Bytes: size}, column(t, vec.DecimalType(5, 2), "1.50"), column(t, vec.Varchar.Type(), "tea"))
	want := make([]byte, size)
	h := xxh3.HashSeed([]byte("tea"), xxh3.HashSeed([]byte{0: 15, 16: 1}, 0))
	for range f.Hashes {
		bit, _ := bits.Mul64(h, 8*size)
		want[bit/8] |= 1 << (bit % 8)
		h *= 0x9e3779b97f4a7c15
	}
	if file := f.Encode(); !bytes.HasSuffix(file[:len(file)-4], want) {
		t.Errorf("%x lacks %x", file, want)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	file := build(t, stored.Sizing{}, integers(10, 10, 3)).Encode()
	refused := func(what string, data []byte, want string) {
		t.Helper()
		if _, err := stored.Read(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", what, err, want)
		}
	}
	refused("empty", nil, "not a filter file")
	refused("CSV", []byte("id,name\n1,some text\n"), "not a filter file")
	refused("longer", append(slices.Clone(file), 0), "damaged")
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 0x10
		if refused("a changed byte", changed, "filter file"); i > 0 {
			refused("cut", file[:i], "cut short")
		}
	}
	for _, c := range []struct{ old, new, want string }{
		{"\x00\x01\x00\x00\x00", "\x00\x02\x00\x00\x00", "version 2"},
		{"canonical-1", "canonical-2", "upgrade rfq"},
		{"BIGINT", "BIGGER", `"BIGGER"`},
		{`"hashes":7`, `"hashes":0`, "damaged"},
		{`"bytes":12`, `"bytes":99`, "damaged"},
		{`"min":"10"`, `"min":"xx"`, "damaged"},
	} {
		body := bytes.Replace(file[:len(file)-4], []byte(c.old), []byte(c.new), 1)
		refused(c.new, binary.LittleEndian.AppendUint32(body, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))), c.want)
	}
}
