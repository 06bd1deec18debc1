package parquet

import (
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"rfq/exec"
)

// heldPage is a page that the first thread to need it decompresses for all.
type heldPage struct {
	once sync.Once
	data []byte
	err  error
}

// pageCache keeps decompressed pages of a table for a later scan of the same statement.
type pageCache struct {
	mu    sync.Mutex
	pages map[pageKey]*cachedPage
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
	heldPage
	col, size int
}

func newPageCache(ctx *exec.Context) *pageCache {
	const mostBytes, shareOfLimit = 96 << 20, 16
	return &pageCache{pages: map[pageKey]*cachedPage{}, room: min(mostBytes, ctx.Memory.Limit/shareOfLimit)}
}

// startScan drops the pages that neither this scan nor a later one will read.
func (c *pageCache) startScan(columns, again []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.again, c.started = again, true
	for key, p := range c.pages {
		if !slices.Contains(columns, p.col) && !slices.Contains(again, p.col) {
			c.room += int64(p.size)
			delete(c.pages, key)
		}
	}
}

// find returns a page's place, or nil if it is not to be kept.
func (c *pageCache) find(key pageKey, col int, p *page, codec format.CompressionCodec) *heldPage {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pages[key] == nil {
		// A page that hardly shrank is copied rather than decoded, which costs less than fresh memory does.
		costly := codec != format.Uncompressed && p.Compressed < p.Uncompressed-p.Uncompressed/16
		if !costly || int64(p.Uncompressed) > c.room || c.started && !slices.Contains(c.again, col) {
			return nil
		}
		c.pages[key], c.room = &cachedPage{col: col, size: p.Uncompressed}, c.room-int64(p.Uncompressed)
	}
	return &c.pages[key].heldPage
}

// commonPages holds the pages that every split of one row group needs, until the last of those has ended.
type commonPages struct {
	mu     sync.Mutex
	pages  map[int64]*heldPage // by where the body starts
	splits int64
}

func (c *commonPages) find(p *page) *heldPage {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pages[p.body] == nil {
		c.pages[p.body] = new(heldPage)
	}
	return c.pages[p.body]
}

func (c *commonPages) endSplit() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.splits--; c.splits == 0 {
		for _, p := range c.pages {
			recycle(p.data)
		}
		c.pages = nil
	}
}

// fetch returns a page's uncompressed bytes, not to be written: those held for all threads, or in buffer's memory.
func (r *leafReader) fetch(p *page, buffer *[]byte) (_ []byte, err error) {
	held := r.in.cache.find(pageKey{r.in.file, p.body}, r.col, p, r.chunk.Codec)
	if held == nil && r.in.common != nil && (!p.IsData() || int64(p.Values) == r.chunk.Values) {
		held = r.in.common.find(p)
	}
	if held == nil {
		*buffer, err = r.load(p, *buffer)
		return *buffer, err
	}
	held.once.Do(func() { held.data, held.err = r.load(p, nil) })
	return held.data, held.err
}
