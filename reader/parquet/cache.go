package parquet

import (
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"rfq/exec"
)

// pageCache keeps decompressed pages of a table for a later scan of the same statement.
type pageCache struct {
	mu    sync.Mutex
	pages map[pageKey]cachedPage
	room  int64 // bytes that may be added
	// again lists the columns that a later scan will read. Before the first scan all are kept, for the planner's samples.
	again   []int
	started bool
}

type pageKey struct {
	file *file
	body int64
}

type cachedPage struct {
	data []byte
	col  int
}

func newPageCache(ctx *exec.Context) *pageCache {
	const mostBytes, shareOfLimit = 96 << 20, 16
	return &pageCache{pages: map[pageKey]cachedPage{}, room: min(mostBytes, ctx.Memory.Limit/shareOfLimit)}
}

// startScan drops the pages that neither this scan nor a later one will read.
func (c *pageCache) startScan(columns, again []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.again, c.started = again, true
	for key, p := range c.pages {
		if !slices.Contains(columns, p.col) && !slices.Contains(again, p.col) {
			c.remove(key)
		}
	}
}

func (c *pageCache) remove(key pageKey) {
	c.room += int64(len(c.pages[key].data))
	delete(c.pages, key)
}

// find returns a page's bytes if they are here. If not, it reports whether they should be put here.
func (c *pageCache) find(key pageKey, col int, p *page, codec format.CompressionCodec) (data []byte, wanted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if data = c.pages[key].data; data != nil {
		return data, false
	}
	// A page that hardly shrank is copied rather than decoded, which costs less than fresh memory does.
	costly := codec != format.Uncompressed && p.Compressed < p.Uncompressed-p.Uncompressed/16
	if wanted = costly && int64(p.Uncompressed) <= c.room && (!c.started || slices.Contains(c.again, col)); wanted {
		c.room -= int64(p.Uncompressed)
	}
	return nil, wanted
}

func (c *pageCache) put(key pageKey, col int, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(key) // another thread's copy
	c.pages[key] = cachedPage{data, col}
}

// fetch returns a page's uncompressed bytes, not to be written: from the cache, or in buffer's memory.
func (r *leafReader) fetch(p *page, buffer *[]byte) (data []byte, err error) {
	cache, key := r.in.cache, pageKey{r.in.file, p.body}
	data, wanted := cache.find(key, r.col, p, r.chunk.Codec)
	switch {
	case data != nil:
	case wanted:
		if data, err = r.load(p, nil); err == nil {
			cache.put(key, r.col, data)
		}
	default:
		*buffer, err = r.load(p, *buffer)
		data = *buffer
	}
	return data, err
}
