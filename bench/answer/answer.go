// Package answer decides whether a result is one that the query allows.
//
// A query leaves the order of tied rows open, and under a LIMIT even their choice. So the
// oracle is asked for more than the result: also the sort keys, and the rows past the LIMIT
// that tie with the last one. The rows then fall into runs of ties. A result is right if
// it has the right length and each of its rows is found, once, in the run at its position.
package answer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rfq/bench/sqltext"
)

// Oracle returns the result of a query as CSV with a header.
type Oracle func(query string) (string, error)

// Answer is all that the oracle knows about a query's right results.
type Answer struct {
	Types         []string // DuckDB's types of the result's columns, then of sort keys outside it
	Width         int      // columns in the result
	Keys          []int    // the sort keys, as indexes into Types
	Limit, Offset int      // Limit is -1 for none
	CSV           string   // every column of Types, from before the OFFSET to past the LIMIT
}

// spareRows past a LIMIT nearly always hold its last run of ties, and spare a full sort.
const spareRows = 1000

// Ask puts one query to the oracle.
func Ask(oracle Oracle, query string) (*Answer, error) {
	ordering := sqltext.ParseOrdering(query)
	names, types, err := describe(oracle, query)
	if err != nil {
		return nil, err
	}
	a := &Answer{Types: types, Width: len(types), Limit: ordering.Limit, Offset: ordering.Offset}
	query = ordering.Unlimited
	var added string
	if a.Keys, added = locateKeys(ordering, names); added != "" {
		if ordering.ListEnd == 0 {
			return nil, fmt.Errorf("cannot add the sort keys%s to the result", added[1:])
		}
		query = query[:ordering.ListEnd] + added + query[ordering.ListEnd:]
		if _, a.Types, err = describe(oracle, query); err != nil {
			return nil, err
		}
	}
	if a.Limit >= 0 {
		end := a.Offset + a.Limit
		if a.CSV, err = oracle(query + " limit " + strconv.Itoa(end+spareRows)); err != nil {
			return nil, err
		}
		rows := records(a.CSV)[1:]
		if len(rows) < end+spareRows {
			return a, nil
		}
		if ends := a.runEnds(rows); len(ends) > 1 && ends[len(ends)-2] >= end {
			return a, nil
		}
	}
	a.CSV, err = oracle(query)
	return a, err
}

func describe(oracle Oracle, query string) (names, types []string, err error) {
	text, err := oracle("select column_name, column_type from (describe " + query + ")")
	if err != nil {
		return nil, nil, err
	}
	for _, record := range records(text)[1:] {
		cells := appendCells(nil, record)
		names, types = append(names, strings.ToLower(cells[0])), append(types, cells[1])
	}
	return names, types, nil
}

// locateKeys finds each sort key among the result's columns, or else after them,
// and returns the text that adds the latter to the select list.
func locateKeys(ordering sqltext.Ordering, names []string) (keys []int, added string) {
	width := len(names)
	for _, key := range ordering.Keys {
		name := strings.ToLower(strings.Trim(key, `"`))
		ordinal, notNumber := strconv.Atoi(key)
		switch {
		case strings.EqualFold(key, "all"):
			for column := range names {
				keys = append(keys, column)
			}
		case notNumber == nil:
			keys = append(keys, ordinal-1)
		case slices.Contains(names, name):
			keys = append(keys, slices.Index(names, name))
		default:
			keys = append(keys, width)
			added += ", " + key
			width++
		}
	}
	return keys, added
}
