// Package explain shows a statement's plan, and what each part of it did.
package explain

import "time"

// Report is a plan and, if Analyzed, its counters.
type Report struct {
	Analyzed     bool          `json:"analyzed"`
	Mode         string        `json:"runtime_filter"` // pushdown, operator or off
	Threads      int           `json:"threads"`
	Planning     time.Duration `json:"planning_ns"`
	Total        time.Duration `json:"total_ns"`
	PeakMemory   int64         `json:"peak_memory_bytes"`
	SpilledBytes int64         `json:"spilled_bytes"`
	Root         *Node         `json:"plan"`
	Shared       []*Node       `json:"shared,omitempty"` // plans computed once for several readers
	Filters      []*Filter     `json:"filters,omitempty"`
}

// Node is one operator. A join's inputs are its probe side, then its build side.
type Node struct {
	ID            int           `json:"id"`
	Name          string        `json:"name"`             // "Hash Join", "Parquet Scan", "RuntimeFilter"
	Detail        string        `json:"detail,omitempty"` // its keys, condition or file
	EstimatedRows int64         `json:"estimated_rows"`
	Rows          int64         `json:"rows"`
	Time          time.Duration `json:"time_ns"` // in the node itself, summed over threads
	SpilledBytes  int64         `json:"spilled_bytes,omitempty"`
	Notes         []string      `json:"notes,omitempty"` // in plain words, such as why a join has no filter
	Scan          *Scan         `json:"scan,omitempty"`
	Inputs        []*Node       `json:"inputs,omitempty"`
}

// Scan is what a scan read.
type Scan struct {
	Columns        []string `json:"columns"`
	Condition      string   `json:"condition,omitempty"`
	Files          int64    `json:"files_read"`
	TotalFiles     int64    `json:"files_total"`
	Bytes          int64    `json:"bytes_read"`
	TotalBytes     int64    `json:"bytes_total"`
	RowGroups      int64    `json:"row_groups_read"`
	TotalRowGroups int64    `json:"row_groups_total"` // 0 for CSV
	// Both count the rows in skipped pages, row groups and files too.
	RemovedByCondition     int64 `json:"rows_removed_by_condition"`
	RemovedByRuntimeFilter int64 `json:"rows_removed_by_runtime_filter"`
}

// Filter is one runtime filter.
type Filter struct {
	ID     int    `json:"id"`               // from 1
	Source int    `json:"source,omitempty"` // the ID of the join or top-N that builds it; 0 for a filter file
	Key    string `json:"key"`              // the build side's key, or the file
	// Kind is "range", "bitmap", "list", "bloom" or "empty"; or "" if it was not built.
	// A bitmap, list or Bloom filter has a range too.
	Kind      string        `json:"kind"`
	Range     string        `json:"range,omitempty"` // "[3, 917]"
	Keys      int64         `json:"keys"`            // distinct
	Bytes     int64         `json:"bytes"`
	Hashes    int           `json:"hashes,omitempty"`
	TargetFPR float64       `json:"target_fpr,omitempty"`
	BuildTime time.Duration `json:"build_ns"`
	Notes     []string      `json:"notes,omitempty"` // why it was capped or not built
	Targets   []*Target     `json:"targets"`
}

// Target is what a filter did in one place.
type Target struct {
	Node   int    `json:"node"` // the ID of the scan or RuntimeFilter node
	Key    string `json:"key"`
	RowsIn int64  `json:"rows_in"`
	// RowsRemoved includes RowsSkipped, the rows of the files, row groups and pages that it ruled out.
	RowsRemoved int64         `json:"rows_removed"`
	RowsSkipped int64         `json:"rows_skipped"`
	Files       int64         `json:"files_skipped"`
	RowGroups   int64         `json:"row_groups_skipped"`
	Pages       int64         `json:"pages_skipped"`
	Time        time.Duration `json:"time_ns"`
	// MeasuredFPR is the share of the keys absent from the build side that a Bloom filter let by.
	MeasuredFPR *float64 `json:"measured_fpr,omitempty"`
	Notes       []string `json:"notes,omitempty"` // why it paused
}
