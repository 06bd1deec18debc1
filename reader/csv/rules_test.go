package csv

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type given = map[string]string

// setups are the ways in which every example is read.
var setups = []setup{{}, {threads: 3, splitBytes: 1, batchRows: 1}, {threads: 2, splitBytes: 17, headBytes: 1}}

// TestColumnTypes reads each list of values as a column, first alone and then after the rows that types are guessed from.
func TestColumnTypes(t *testing.T) {
	const text = "text"
	for _, c := range []struct{ values, want string }{
		{"1|-20|0| 7 ", "BIGINT|1|-20|0|7"},
		{"9223372036854775807|-9223372036854775808", "BIGINT|9223372036854775807|-9223372036854775808"},
		{"1|9223372036854775808", text},
		{"1|007", text},
		{"1|+4915112345", text},
		{"1|2E2", text},
		{"1|-", text},
		{"T|F", text},
		{"10-11-12|11-02-03", text},
		{"1|NA|N/A|NULL|\\N|", "BIGINT|1|NULL|NULL|NULL|NULL|NULL"},
		{"NA|NULL", text},
		{"NA|NO", text},
		{"NA|5", "BIGINT|NULL|5"},
		{"|", "NULL|NULL|NULL"},
		{"|x", "VARCHAR|NULL|<x>"},
		{"true|FALSE", "BOOLEAN|true|false"},
		{"true|1", text},
		{"true|untrue", text},
		{"false|falsy", text},
		{"2|0.5|-1.25|.5", "DECIMAL(18,2)|2.00|0.50|-1.25|0.50"},
		{"1.234|2.345", "DECIMAL(18,3)|1.234|2.345"},
		{"0.5|123456789012345678.5", "DECIMAL(38,1)|0.5|123456789012345678.5"},
		{"1|1.5E3|1e-05", "DOUBLE|1.0|1500.0|1e-05"},
		{"0.5|0.3333333333333333", "DOUBLE|0.5|0.3333333333333333"},
		{"0.3333333333333333|-0.0|-12.345678901234567", "DOUBLE|0.3333333333333333|-0.0|-12.345678901234567"},
		{"0.3333333333333333|00.3333333333333333", text},
		{"0.3333333333333333|0.33333333x3333333", text},
		{"0.5|NaN|-inf", "DOUBLE|0.5|nan|-inf"},
		{"Nan|inf", text},
		{"1|1e+999", text},
		{"0.1234567|0.12345678901234567891", "DECIMAL(38,20)|0.12345670000000000000|0.12345678901234567891"},
		{"1e-01|9007199254740993", "DECIMAL(18,1)|0.1|9007199254740993.0"},
		{"1e-30|9007199254740993", text},
		{"9,50|104,00|3", "DECIMAL(18,2)|9.50|104.00|3.00"},
		{"5|1,234", text},
		{"1,234|1,234,567", "BIGINT|1234|1234567"},
		{"1,234|0,5", "DECIMAL(18,3)|1.234|0.500"},
		{"1,234|2.5", "DECIMAL(18,1)|1234.0|2.5"},
		{"1.234|1.234,5", "DECIMAL(18,1)|1234.0|1234.5"},
		{"1 234,5|7", "DECIMAL(18,1)|1234.5|7.0"},
		{"1'234.5|1\u00a0000", "DECIMAL(18,1)|1234.5|1000.0"},
		{"555 123 456|555 123 457", text},
		{"10.100.200.123|10.100.200.124", text},
		{"1.5|1,5", text},
		{"2024-02-29|1899-12-31|2024/3/1", "DATE|2024-02-29|1899-12-31|2024-03-01"},
		{"2024-02-29|2023-02-29", text},
		{"2024-02-29|2024-13-01", text},
		{"02/03/2031|03/02/2031", text},
		{"01/01/2031|02/03/2031|13/02/2031", "DATE|2031-01-01|2031-03-02|2031-02-13"},
		{"02/03/2031|2/13/2031", "DATE|2031-02-03|2031-02-13"},
		{"13/02/2031|02/13/2031", text},
		{"31.01.2031|5 Jan 2031|06-JAN-2031|March 7, 2031", "DATE|2031-01-31|2031-01-05|2031-01-06|2031-03-07"},
		{"2031-01-02|2031-01-02T03:04:05.5", "TIMESTAMP|2031-01-02 00:00:00|2031-01-02 03:04:05.5"},
		{"1/13/2031 12:30 AM|1/13/2031 1:00:00 PM", "TIMESTAMP|2031-01-13 00:30:00|2031-01-13 13:00:00"},
		{"2031-01-02T03:04:05Z|2031-01-02 03:04:05+02:00", "TIMESTAMPTZ|2031-01-02 03:04:05+00|2031-01-02 01:04:05+00"},
		{"2031-01-02T03:04:05Z|2031-01-02 03:04:05", text},
		{"2031-01-02 03:04:05|2031-01-02 03:04:05.123456789", "TIMESTAMP_NS|2031-01-02 03:04:05|2031-01-02 03:04:05.123456789"},
		{"03:04:05|23:59:59.5", "TIME|03:04:05|23:59:59.5"},
		{"12:30|3:00", text},
	} {
		values := strings.Split(c.values, "|")
		want := c.want
		if want == text {
			want = "VARCHAR|<" + strings.Join(values, ">|<") + ">"
		}
		for _, lead := range []int{0, 3 * sniffedRows} {
			file := "k\tv\n" + strings.Repeat("k\t"+values[0]+"\n", lead) + "k\t" + strings.Join(values, "\nk\t") + "\n"
			r, err := setup{threads: 2, headBytes: 64, splitBytes: 100}.read(t.TempDir(), file)
			if err != nil {
				t.Fatalf("%s: %v", c.values, err)
			}
			got := r.columns[1].Type.String()
			for _, row := range r.rows[lead:] {
				got += "|" + row[1]
			}
			if got != want {
				t.Errorf("%s after %d rows:\n got %s\nwant %s", c.values, lead, got, want)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	const usual = "a BIGINT|b VARCHAR\n1|<x>\n2|<y>"
	for name, c := range map[string]struct {
		file    string
		options given
		want    string
		note    string
	}{
		"no last line end":      {file: "a,b\n1,x\n2,y", want: usual},
		"mixed line ends":       {file: "a,b\r\n1,x\r2,y\n", want: usual},
		"doubled returns":       {file: "a,b\r\r\n1,x\r\r\n2,y\r\r\n", want: usual},
		"blank lines":           {file: "\na,b\n\n1,x\n  \n2,y\n\n", want: usual},
		"byte-order mark":       {file: "\ufeff\"a\";\"b\"\r\n\"1\";\"x\"\r\n\"2\";\"y\"\r\n", want: usual},
		"UTF-16":                {file: "\xfe\xff\x00a\x00|\x00b\x00\n\x001\x00|\x00x\x00\n\x002\x00|\x00y", want: usual},
		"gzip":                  {file: gzipped("a,b\n1,x\n") + gzipped("2,y\n"), want: usual},
		"sep line":              {file: "sep=:\na:b\n1:x\n2:y\n", want: usual},
		"padding":               {file: "a, b\n1,  x\n2, \"y\"\n", want: usual},
		"padding but at quotes": {file: "a, b\n1, x\n2,\"y\"\n", want: usual},
		"no padding in quotes":  {file: "\"a, c\",\"b\"\n\"1\", x\n", want: "a, c BIGINT|b VARCHAR\n1|< x>"},
		"remarks":               {file: "# made by x\n# on y, z\na,b\n1,x\n2,y\n", want: usual, note: "2 title rows"},
		"header with a hash":    {file: "#,b\n1,x\n2,y\n", want: "# BIGINT|b VARCHAR\n1|<x>\n2|<y>"},
		"total":                 {file: "a,b\nx,1\n\"Total:\",1\n", want: "a VARCHAR|b BIGINT\n<x>|1\n<Total:>|1", note: `starts with "Total:"`},
		"extra field in rows":   {file: "a,b\n1,x,\r\n2,y,\r\n", want: usual},
		"extra field in all":    {file: "a;b;\n1;x;\n2;y;\n", want: usual},
		"extra field in some":   {file: "a,b,\n1,x\n2,y,\n", want: usual},
		"titles":                {file: "Report,\n,\na,b\n1,x\n2,y\n", want: usual, note: "2 title rows"},
		"bare title":            {file: "\"Best\" report\n\na;b\n1;x\n2;y\n", want: usual, note: "1 title row"},
		"bare rows":             {file: "a,b\n1,x\n2,y\n,\n\n,\n", want: usual, note: "2 rows of bare separators"},
		"bare row in the data":  {file: "a,b\n,\n2,y\n", want: "a BIGINT|b VARCHAR\nNULL|NULL\n2|<y>"},
		"one column":            {file: "a\n1\n\n2\n\n", want: "a BIGINT\n1\nNULL\n2\nNULL"},
		"one column of commas":  {file: "a\n9,5\n1,25\n", want: "a DECIMAL(18,2)\n9.50\n1.25"},
		"one column with bars":  {file: "a\nx|y\nz|w\n", want: "a VARCHAR\n<x|y>\n<z|w>"},
		"decimal commas":        {file: "a;b\n1,5;1.234\n", want: "a DECIMAL(18,1)|b VARCHAR\n1.5|<1.234>"},
		"header only":           {file: "a;b", want: "a NULL|b NULL"},
		"row names":             {file: "\"b\"\n\"1\",\"x\"\n\"2\",\"y\"\n", want: "column0 BIGINT|b VARCHAR\n1|<x>\n2|<y>"},
		"unnamed index":         {file: ",b\n1,x\n2,y\n", want: "column0 BIGINT|b VARCHAR\n1|<x>\n2|<y>"},
		"data as header":        {file: "1,x\n2,y\n", want: "1 BIGINT|x VARCHAR\n2|<y>", note: "looks like data"},
		"text byte for byte":    {file: "a,b\n x ,\"\"\n5\" pipe,\"\"\"\r\n\"\n", want: "a VARCHAR|b VARCHAR\n< x >|<>\n<5\" pipe>|<\"\r\n>"},
		"backslashes":           {file: "a,b\n1,\"x\\\"y\"\n", want: "a BIGINT|b VARCHAR\n1|<x\"y>"},

		"delim":        {file: "a::b\n1::x\n2::y\n", options: given{"delim": "::"}, want: usual},
		"quote":        {file: "a,b\n1,'x'\n2,'y'\n", options: given{"quote": "'"}, want: usual},
		"no quote":     {file: "a\n\"x\n", options: given{"quote": ""}, want: "a VARCHAR\n<\"x>"},
		"skip":         {file: "p,q\nr,\"s\na,b\n1,x\n2,y\n", options: given{"skip": "2"}, want: usual},
		"comment":      {file: "# p,\"q\na,b\n1,x\n#,\n2,y\n", options: given{"comment": "#"}, want: usual},
		"names":        {file: "1,x\n2,y\n", options: given{"header": "false", "names": "a,b"}, want: usual},
		"null_padding": {file: "a,b\n1\n2\n3,x\n", options: given{"null_padding": "true"}, want: "a BIGINT|b VARCHAR\n1|NULL\n2|NULL\n3|<x>"},
		"nullstr":      {file: "a,b\n-99,-99\n1,x\n", options: given{"nullstr": "-99"}, want: "a BIGINT|b VARCHAR\nNULL|NULL\n1|<x>"},
		"all_varchar":  {file: "a\n1\n", options: given{"all_varchar": "true"}, want: "a VARCHAR\n<1>"},
		"types":        {file: "a,b\n007,1.5\n", options: given{"types": "A=int,b=decimal(5,2)"}, want: "a INTEGER|b DECIMAL(5,2)\n7|1.50"},
		"dateformat":   {file: "a,b\n02/03/31,30/02/31\n", options: given{"dateformat": "%d/%m/%y"}, want: "a DATE|b VARCHAR\n2031-03-02|<30/02/31>"},
		"short years":  {file: "a,b\n02/03/31,02/03/0031\n", options: given{"dateformat": "%d/%m/%Y"}, want: "a VARCHAR|b DATE\n<02/03/31>|0031-03-02"},
		"dense dates":  {file: "a,b\n20310302,5\n", options: given{"dateformat": "%Y%m%d"}, want: "a DATE|b BIGINT\n2031-03-02|5"},
		"separator":    {file: "a;b\n1,234;1.234\n", options: given{"decimal_separator": ","}, want: "a DECIMAL(18,3)|b BIGINT\n1.234|1234"},
		"encoding":     {file: "a\nCr\xe8me\n", options: given{"encoding": "latin-1"}, want: "a VARCHAR\n<Crème>"},

		"declared zones": {
			file: "a,b\n2031-03-02 10:00+02,2031-03-02 10:00+02\n", options: given{"types": "timestamp,timestamptz"},
			want: "a TIMESTAMP|b TIMESTAMPTZ\n2031-03-02 10:00:00|2031-03-02 08:00:00+00",
		},
		"zone in a format": {
			file: "a\n2/3/31 10 +0200\n", options: given{"types": "timestamp", "timestampformat": "%d/%m/%y %H %z"},
			want: "a TIMESTAMP\n2031-03-02 08:00:00",
		},
		"twelve without AM": {
			file: "a\n2031-03-02 12:30\n", options: given{"timestampformat": "%Y-%m-%d %I:%M"},
			want: "a TIMESTAMP\n2031-03-02 12:30:00",
		},
		"declared far dates": {file: "a\n0044-03-15 (BC)\ninfinity\n", options: given{"types": "date"}, want: "a DATE\n0044-03-15 (BC)\ninfinity"},
	} {
		for _, s := range setups {
			s.options = c.options
			r, err := s.read(t.TempDir(), c.file)
			switch {
			case err != nil:
				t.Errorf("%s: %v", name, err)
			case r.String() != c.want:
				t.Errorf("%s, read with %+v:\n%s\nwant\n%s", name, s, r, c.want)
			case len(r.notes) != min(len(c.note), 1) || !strings.Contains(fmt.Sprint(r.notes), c.note):
				t.Errorf("%s: notes %q, want %q", name, r.notes, c.note)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	start := "a,b\r\n" + strings.Repeat("1,\"x\r\ny\"\r\n", 50) // the next line is 102
	archive := gzipped(start + start)
	for name, c := range map[string]struct {
		file    string
		options given
		want    string
	}{
		"short row":        {file: start + "1\n2,y\n", want: "0.csv, line 102: this row has 1 of the table's 2 fields"},
		"long row":         {file: start + "1,x,z\n2,y\n", want: "line 102: this row has 3 fields"},
		"short then long":  {file: start + "1\n2,y,z\n", want: "line 102: this row has 1"},
		"in an archive":    {file: gzipped(start + "1\n"), want: "line 102"},
		"unclosed quote":   {file: start + "1,\"x\n2,y\n", want: "line 102: a quote opens a field here and is never closed"},
		"text after quote": {file: start + "1,\"x\n2,\"y\"\n", want: "line 102: a quote opens a field here, but"},
		"not UTF-8":        {file: start + "1,\"x\n\xe8\"\n", want: "line 103: the text is not valid UTF-8; give its encoding"},
		"not Shift JIS":    {file: start + "1,\x81\x20\n", options: given{"encoding": "shift_jis"}, want: "line 102: the text is not valid in the encoding"},
		"NUL in header":    {file: "a\x00,\x00b\x00", want: "encoding='utf-16le'"},
		"cut archive":      {file: archive[:len(archive)-9], want: "gzip data is cut short"},
		"wrong checksum":   {file: gzipped(start)[:len(gzipped(start))-8] + "12345678", want: "gzip data is damaged"},
		"spreadsheet":      {file: "PK\x03\x04\x14\x00", want: "not CSV, but a zip archive or a spreadsheet"},
		"ignore_errors":    {file: start, options: given{"ignore_errors": "true"}, want: "no row is ever dropped"},
		"empty":            {file: "\n", want: "the file is empty"},
		"too wide":         {file: strings.Repeat("a,", maxColumns) + "a\n", want: "limit of 100000 columns"},
		"declared type":    {file: start + "z,x\n", options: given{"types": "int"}, want: `line 102: "z" in column "a" is not a`},
		"short year":       {file: "a\n31/01/24\n", options: given{"types": "date"}, want: `line 2: "31/01/24" in column "a" is not a DATE`},
		"no such day":      {file: "a\n30/02/24 1:00\n", options: given{"types": "timestamp", "dateformat": "%d/%m/%y %H:%M"}, want: "is not a TIMESTAMP"},
		"types twice":      {file: start, options: given{"columns": "a=int,b=text", "types": "b=int"}, want: "columns and types"},
		"unknown option":   {file: start, options: given{"heder": "true"}, want: "did you mean header?"},
		"unknown column":   {file: start, options: given{"types": "bb=int"}, want: `did you mean "b"?`},
		"unknown encoding": {file: start, options: given{"encoding": "martian"}, want: `"martian" is not known`},
		"bad dateformat":   {file: start, options: given{"dateformat": "dd/mm/yyyy"}, want: "not a strptime format"},
	} {
		for _, s := range setups {
			s.options = c.options
			if _, err := s.read(t.TempDir(), c.file); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s, read with %+v: got %v, want %q", name, s, err, c.want)
			}
		}
	}
}

// Only the stretches that are not ASCII are checked, so a character must count wherever it lies among them.
func TestEncodingIsCheckedAtEveryPlace(t *testing.T) {
	dir, row := t.TempDir(), "1,"+strings.Repeat("x", 97)+"\n"
	start := "a,b\n" + strings.Repeat(row, (windowBlocks*blockBytes-groupBytes)/len(row))
	for at := range 2 * groupBytes {
		for character, valid := range map[string]bool{"😀": true, "\xf0\x9f\x98": false, "\x80": false} {
			_, err := setup{}.read(dir, start+"2,"+strings.Repeat("y", at)+character+"\n"+row[:len(row)*(at%2)])
			if valid && err != nil || !valid && !errors.Is(err, errEncoding) {
				t.Fatalf("%q after %d bytes: got %v", character, at, err)
			}
		}
	}
}
