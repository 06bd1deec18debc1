version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - unconvert
    - unparam
    - wastedassign
  settings:
    misspell:
      ignore-rules: [analyse]
formatters:
  enable:
    - gofmt
