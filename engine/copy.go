package engine

import (
	"strconv"
	"strings"

	"rfq/sql"
	"rfq/writer"
)

// copyTarget returns the file that a COPY writes, or standard output for "-".
func (st *statement) copyTarget(statement *sql.Copy) (writer.Output, error) {
	var options writer.Options
	for _, option := range statement.Options {
		value, ok := option.Value.(*sql.Literal)
		// An option without a value arrives as TRUE.
		if !ok || value.Kind == sql.Bool && strings.HasPrefix(strings.ToLower(option.Name.Name), "null") {
			return nil, sql.Errorf(option.Name.Pos, "the COPY option %s takes one word, number or quoted text", option.Name.Name)
		}
		var err error
		switch word := strings.ToLower(value.Text); strings.ToLower(option.Name.Name) {
		case "format":
			options.Format = writer.Format(word)
		case "compression", "codec":
			if options.Compression = writer.Compression(word); word == "uncompressed" {
				options.Compression = writer.Uncompressed
			}
		case "row_group_size":
			options.GroupRows, err = rowCount(option, word)
		case "page_size":
			options.PageRows, err = rowCount(option, word)
		case "delimiter", "delim", "sep":
			options.Delimiter = strings.ReplaceAll(value.Text, `\t`, "\t")
		case "null", "nullstr":
			options.Null = value.Text
		case "header":
			if options.NoHeader = word == "false" || word == "0"; !options.NoHeader && word != "true" && word != "1" {
				return nil, sql.Errorf(option.Name.Pos, "HEADER is true or false, not %s", value.Text)
			}
		default:
			return nil, sql.Errorf(option.Name.Pos, "COPY has no option %s; it takes FORMAT, HEADER, DELIMITER, NULL, COMPRESSION, ROW_GROUP_SIZE and PAGE_SIZE", option.Name.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := options.ForPath(statement.Path).Check(); err != nil {
		return nil, sql.Errorf(statement.Position(), "%v", err)
	}
	switch {
	case statement.Path != "-":
		return writer.File(statement.Path, options), nil
	case st.Options.Stdout == nil:
		return nil, sql.Errorf(statement.Position(), "there is no standard output to copy to; name a file")
	}
	return st.Options.Stdout(options)
}

func rowCount(option sql.NamedArg, text string) (int, error) {
	rows, err := strconv.ParseInt(text, 10, 32)
	if err != nil || rows < 1 {
		return 0, sql.Errorf(option.Name.Pos, "%s is a number of rows, from 1 to 2 billion, not %s", strings.ToUpper(option.Name.Name), text)
	}
	return int(rows), nil
}
