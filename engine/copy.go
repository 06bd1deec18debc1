package engine

import (
	"strings"

	"rfq/sql"
	"rfq/writer"
)

// copyTarget returns the file that a COPY writes.
func copyTarget(statement *sql.Copy) (writer.Output, error) {
	var options writer.Options
	for _, option := range statement.Options {
		value, ok := option.Value.(*sql.Literal)
		if !ok {
			return nil, sql.Errorf(option.Name.Pos, "the COPY option %s takes one word, number or quoted text", option.Name.Name)
		}
		switch word := strings.ToLower(value.Text); strings.ToLower(option.Name.Name) {
		case "format":
			options.Format = writer.Format(word)
		case "compression", "codec":
			options.Compression = writer.Compression(word)
		case "delimiter", "delim", "sep":
			options.Delimiter = strings.ReplaceAll(value.Text, `\t`, "\t")
		case "null", "nullstr":
			options.Null = value.Text
		case "header":
			if options.NoHeader = word == "false" || word == "0"; !options.NoHeader && word != "true" && word != "1" {
				return nil, sql.Errorf(option.Name.Pos, "HEADER is true or false, not %s", value.Text)
			}
		default:
			return nil, sql.Errorf(option.Name.Pos, "COPY has no option %s; it takes FORMAT, HEADER, DELIMITER, NULL and COMPRESSION", option.Name.Name)
		}
	}
	if err := options.ForPath(statement.Path).Check(); err != nil {
		return nil, sql.Errorf(statement.Position(), "%v", err)
	}
	return writer.File(statement.Path, options), nil
}
