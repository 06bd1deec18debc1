// Floor reads and decompresses every page of the Parquet columns that a query names, on all
// threads, and does nothing else. An engine can only be faster by skipping pages.
//
//	floor [--threads N] "SQL"
//
// The tables are the files in the working folder.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"rfq/bench/sqltext"
)

type chunk struct {
	file *os.File
	meta format.ColumnMetaData
}

func main() {
	log.SetFlags(0)
	threads := flag.Int("threads", runtime.GOMAXPROCS(0), "worker threads")
	flag.Parse()
	chunks, err := chunksUsed(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	var next, total atomic.Int64
	var workers errgroup.Group
	for range *threads {
		workers.Go(func() error {
			var w worker
			for i := next.Add(1); i <= int64(len(chunks)); i = next.Add(1) {
				if err := w.decompress(chunks[i-1]); err != nil {
					return fmt.Errorf("%s: %w", chunks[i-1].file.Name(), err)
				}
			}
			total.Add(w.bytes)
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(total.Load(), "bytes")
}

// chunksUsed goes by the words of the query: a column counts if its name or "select *" occurs.
func chunksUsed(query string) ([]chunk, error) {
	tables, err := sqltext.TableFiles(query, ".")
	if err != nil {
		return nil, err
	}
	words, tokens := sqltext.Words(query), sqltext.Tokens(query)
	all := len(tokens) > 3 && tokens[1].Is("*") && !tokens[3].Is("(")
	var chunks []chunk
	for _, pattern := range tables {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			file, groups, err := open(path)
			if err != nil {
				return nil, err
			}
			for _, group := range groups {
				for _, column := range group.Columns {
					if all || words[strings.ToLower(column.MetaData.PathInSchema[0])] {
						chunks = append(chunks, chunk{file, column.MetaData})
					}
				}
			}
		}
	}
	return chunks, nil
}

func open(path string) (*os.File, []format.RowGroup, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	opened, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, nil, err
	}
	return file, opened.Metadata().RowGroups, nil
}

type worker struct {
	stored, page []byte
	bytes        int64
}

// decompress expects version 1 pages, as DuckDB and pyarrow write by default.
func (w *worker) decompress(c chunk) error {
	start, size := c.meta.DataPageOffset, int(c.meta.TotalCompressedSize)
	if c.meta.DictionaryPageOffset > 0 {
		start = min(start, c.meta.DictionaryPageOffset)
	}
	w.stored = slices.Grow(w.stored[:0], size)[:size]
	if _, err := c.file.ReadAt(w.stored, start); err != nil {
		return err
	}
	codec := parquet.LookupCompressionCodec(c.meta.Codec)
	for rest := w.stored; len(rest) > 0; {
		var header format.PageHeader
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(rest)
		err := thrift.NewDecoder(reader).Decode(&header)
		if err != nil {
			return err
		}
		rest = rest[reader.BytesRead():]
		w.page = slices.Grow(w.page[:0], int(header.UncompressedPageSize))
		if w.page, err = codec.Decode(w.page, rest[:header.CompressedPageSize]); err != nil {
			return err
		}
		w.bytes += int64(len(w.page))
		rest = rest[header.CompressedPageSize:]
	}
	return nil
}
