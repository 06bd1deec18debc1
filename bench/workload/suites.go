// Package workload declares what the benchmark runs: the tables, the file formats
// that they are written in, and the queries. The scripts are in tables/ and queries/.
package workload

import (
	"embed"
	"strings"
)

//go:embed tables queries
var scripts embed.FS

// Dataset is a set of tables that tables/NAME.sql creates at any scale.
type Dataset struct {
	Name    string
	Tables  []string
	Folders map[string]int // tables that are written as a folder of so many files
	Queries int            // how many query texts DuckDB's extension of that name supplies
}

// Suite is a list of queries over a dataset, with its defaults.
type Suite struct {
	Name     string
	Dataset  Dataset
	Script   string // the file in queries/; none for the dataset's own queries
	Scale    string
	Formats  []string
	Modes    []string // values of --runtime-filter; none for rfq's default
	Polars   bool     // whether Polars is a second peer
	PerByte  bool     // whether the time per byte of input is of interest
	Separate bool     // whether each format gets its own summary
}

var (
	tpch = Dataset{Name: "tpch", Queries: 22, Tables: strings.Fields(
		"customer lineitem nation orders part partsupp region supplier")}
	tpcds = Dataset{Name: "tpcds", Queries: 99, Tables: strings.Fields(`
		call_center catalog_page catalog_returns catalog_sales customer customer_address customer_demographics
		date_dim household_demographics income_band inventory item promotion reason ship_mode store
		store_returns store_sales time_dim warehouse web_page web_returns web_sales web_site`)}
	wide    = Dataset{Name: "wide", Tables: strings.Fields("events users products stock sensors")}
	filters = Dataset{Name: "filters", Tables: strings.Fields("sales articles shelves stores")}
	lookup  = Dataset{Name: "lookup", Tables: strings.Fields("ledger wanted")}
	files   = Dataset{Name: "files", Tables: strings.Fields("trips")}
	parts   = Dataset{Name: "parts", Tables: strings.Fields("readings"), Folders: map[string]int{"readings": 5000}}
	scaling = Dataset{
		Name: "scaling", Tables: strings.Fields("base more_rows more_columns few_files more_files"),
		Folders: map[string]int{"few_files": 500, "more_files": 5000},
	}
	bloom = Dataset{Name: "bloom", Tables: strings.Fields("visits members")}

	both     = []string{"parquet", "csv"}
	onAndOff = []string{"pushdown", "off"}
)

// Suites lists every suite.
var Suites = []Suite{
	{Name: "tpch", Dataset: tpch, Scale: "1", Formats: both, Separate: true},
	{Name: "tpcds", Dataset: tpcds, Scale: "1", Formats: []string{"parquet"}},
	{Name: "wide", Dataset: wide, Script: "wide", Scale: "4", Formats: []string{"parquet", "pyarrow-zstd", "csv"}, Polars: true},
	{Name: "filters", Dataset: filters, Script: "filters", Scale: "1", Formats: both, Modes: onAndOff, Separate: true},
	{Name: "lookup", Dataset: lookup, Script: "lookup", Scale: "1", Formats: []string{"pyarrow-indexed"}, Modes: onAndOff},
	{Name: "files", Dataset: files, Script: "files", Scale: "1", Formats: both, PerByte: true},
	{Name: "parts", Dataset: parts, Script: "parts", Scale: "1", Formats: both},
	{Name: "spill", Dataset: tpch, Script: "spill", Scale: "1", Formats: []string{"parquet"}},
	{Name: "scaling", Dataset: scaling, Script: "scaling", Scale: "1", Formats: both},
	{Name: "bloom", Dataset: bloom, Script: "bloom", Scale: "1", Formats: both},
}

// Format is a way of writing tables to files.
type Format struct {
	Extension string
	Options   string   // of DuckDB's COPY
	Pyarrow   []string // if set, pyarrow rewrites DuckDB's Parquet files with these arguments
}

// Formats lists every format by the name of its folder. What is not stated is the writer's default.
var Formats = map[string]Format{
	"parquet":         {Extension: "parquet", Options: "format parquet"},
	"parquet-zstd":    {Extension: "parquet", Options: "format parquet, compression zstd"},
	"pyarrow":         {Extension: "parquet", Pyarrow: []string{"--compression=snappy"}},
	"pyarrow-zstd":    {Extension: "parquet", Pyarrow: []string{"--compression=zstd"}},
	"pyarrow-indexed": {Extension: "parquet", Pyarrow: []string{"--compression=snappy", "--page-index"}},
	"csv":             {Extension: "csv", Options: "format csv"},
	"csv-quoted":      {Extension: "csv", Options: "format csv, force_quote *"},
	"csv-crlf":        {Extension: "csv", Options: `format csv, new_line '\r\n'`},
	"csv-semicolon":   {Extension: "csv", Options: "format csv, delimiter ';'"},
	"csv-gzip":        {Extension: "csv.gz", Options: "format csv, compression gzip"},
}
