// Package duckdb runs statements in an in-memory DuckDB through its C interface, without
// database/sql, so that no conversion in Go is counted as DuckDB's time.
package duckdb

import (
	"errors"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// DB is a database with its one connection. It is not for concurrent use.
type DB struct {
	database   mapping.Database
	connection mapping.Connection
}

// Open starts an empty database with the given settings, such as "threads".
func Open(settings map[string]string) (*DB, error) {
	var config mapping.Config
	defer mapping.DestroyConfig(&config)
	if mapping.CreateConfig(&config) == mapping.StateError {
		return nil, errors.New("cannot configure DuckDB")
	}
	for name, value := range settings {
		if mapping.SetConfig(config, name, value) == mapping.StateError {
			return nil, errors.New("DuckDB refuses " + name + " = " + value)
		}
	}
	db := new(DB)
	var message string
	if mapping.OpenExt("", &db.database, config, &message) == mapping.StateError {
		return nil, errors.New(message)
	}
	if mapping.Connect(db.database, &db.connection) == mapping.StateError {
		mapping.Close(&db.database)
		return nil, errors.New("cannot connect to DuckDB")
	}
	return db, nil
}

// Close frees the database.
func (db *DB) Close() {
	mapping.Disconnect(&db.connection)
	mapping.Close(&db.database)
}

// Exec runs statements and returns the text columns of the last one's rows.
// NULLs and values of other types are nil.
func (db *DB) Exec(sql string) ([][]*string, error) {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.Query(db.connection, sql, &result) == mapping.StateError {
		return nil, errors.New(mapping.ResultError(&result))
	}
	var rows [][]*string
	for {
		chunk := mapping.FetchChunk(result)
		if chunk.Ptr == nil {
			return rows, nil
		}
		rows = append(rows, textRows(&result, chunk)...)
		mapping.DestroyDataChunk(&chunk)
	}
}

func textRows(result *mapping.Result, chunk mapping.DataChunk) [][]*string {
	width := mapping.ColumnCount(result)
	rows := make([][]*string, mapping.DataChunkGetSize(chunk))
	for row := range rows {
		rows[row] = make([]*string, width)
	}
	for column := range width {
		if mapping.ColumnType(result, column) != mapping.TypeVarchar {
			continue
		}
		vector := mapping.DataChunkGetVector(chunk, column)
		values := unsafe.Slice((*mapping.StringT)(mapping.VectorGetData(vector)), len(rows))
		validity := mapping.VectorGetValidity(vector)
		for row := range rows {
			if validity == nil || mapping.ValidityMaskValueIsValid(validity, mapping.IdxT(row)) {
				rows[row][column] = new(mapping.StringTData(&values[row]))
			}
		}
	}
	return rows
}

// Parses reports whether DuckDB's grammar accepts sql, which it neither binds nor runs.
func (db *DB) Parses(sql string) bool {
	var statements mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&statements)
	return mapping.ExtractStatements(db.connection, sql, &statements) > 0
}
