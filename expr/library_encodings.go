package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"rfq/expr/kernel"
	"rfq/vec"
)

func encodingFunctions() []Function {
	return []Function{
		{
			Name: "printf", Signature: "printf(format, x, ...)", Doc: "Fills in fields such as `%s`, `%05d`, `%,d` and `%.2f`.",
			bind: bindTemplate, kernel: func(*Expr) kernel.Func { return kernel.Printf() }, mayFail: always, cost: 100,
		},
		{
			Name: "format", Signature: "format(format, x, ...)", Doc: "Fills in fields such as `{}`, `{1}`, `{:>8}`, `{:,}` and `{:.2f}`.",
			bind: bindTemplate, kernel: func(*Expr) kernel.Func { return kernel.Format() }, mayFail: always, cost: 100,
		},
		digest("md5", func(dst, b []byte) []byte { sum := md5.Sum(b); return hex.AppendEncode(dst, sum[:]) }),
		digest("sha1", func(dst, b []byte) []byte { sum := sha1.Sum(b); return hex.AppendEncode(dst, sum[:]) }),
		digest("sha256", func(dst, b []byte) []byte { sum := sha256.Sum256(b); return hex.AppendEncode(dst, sum[:]) }),
		{
			Name: "hash", Signature: "hash(x, ...)", Doc: "A fast UBIGINT hash, for sampling or bucketing. Its values may change between versions.",
			bind: bindHash, kernel: hashKernel, takesNull: true, cost: 5,
		},
		{
			Name: "hex", Aliases: []string{"to_hex"}, Signature: "hex(x)", Doc: "An integer, or the bytes of a text or BLOB, in hexadecimal.",
			bind: exactly(1, bindHex), kernel: textKernel(appendHex), cost: 30,
		},
		decoding(Function{Name: "unhex", Aliases: []string{"from_hex"}, Doc: "The BLOB that hexadecimal digits spell."}, vec.Blob, func(dst []byte, s string) ([]byte, error) {
			return hex.AppendDecode(dst, vec.AsBytes(strings.Repeat("0", len(s)%2)+s))
		}),
		rewriting(Function{Name: "base64", Aliases: []string{"to_base64"}, Doc: "The bytes of a text or BLOB in Base64.", bind: ofBytes(vec.Varchar)}, func(dst []byte, s string) []byte {
			return base64.StdEncoding.AppendEncode(dst, vec.AsBytes(s))
		}),
		decoding(Function{Name: "from_base64", Doc: "The BLOB that Base64 spells."}, vec.Blob, func(dst []byte, s string) ([]byte, error) {
			return base64.StdEncoding.AppendDecode(dst, vec.AsBytes(s))
		}),
		rewriting(Function{Name: "encode", Doc: "The text's UTF-8 bytes as a BLOB.", bind: ofBytes(vec.Blob)}, func(dst []byte, s string) []byte { return append(dst, s...) }),
		decoding(Function{Name: "decode", Doc: "The text whose UTF-8 bytes a BLOB holds."}, vec.Varchar, func(dst []byte, s string) ([]byte, error) { return append(dst, s...), nil }),
		rewriting(Function{Name: "url_encode", Doc: "The text with %XX for what a URL reserves."}, func(dst []byte, s string) []byte {
			return append(dst, strings.ReplaceAll(url.QueryEscape(s), "+", "%20")...)
		}),
		decoding(Function{Name: "url_decode", Doc: "The text with each %XX decoded."}, vec.Varchar, func(dst []byte, s string) ([]byte, error) {
			decoded, err := url.PathUnescape(s)
			return append(dst, decoded...), err
		}),
	}
}

func bindTemplate(args []*Expr) (_ *Expr, err error) {
	if len(args) == 0 {
		return nil, errMismatch
	}
	if args[0], err = pass(args[0], vec.Varchar); err != nil {
		return nil, err
	}
	return called(vec.Varchar.Type(), args...), nil
}

func digest(name string, appendSum func(dst, data []byte) []byte) Function {
	f := Function{Name: name, Doc: "The " + strings.ToUpper(name) + " digest of a text or BLOB, in hexadecimal.", bind: ofBytes(vec.Varchar)}
	return rewriting(f, func(dst []byte, s string) []byte { return appendSum(dst, vec.AsBytes(s)) })
}

// decoding completes a function that turns a text or BLOB into another, and can find it invalid.
func decoding(f Function, result vec.Kind, appendDecoded func(dst []byte, s string) ([]byte, error)) Function {
	f.Signature, f.bind, f.mayFail, f.cost = f.Name+"(x)", ofBytes(result), always, 30
	f.kernel = textKernel(func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		dst, err := appendDecoded(dst, args[0].Str[i])
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s cannot read %s: %w", f.Name, quote(args[0].Value(i).String()), err)
		case result == vec.Varchar && !utf8.Valid(dst):
			return nil, fmt.Errorf("%s of %s is not valid UTF-8", f.Name, quote(args[0].Value(i).String()))
		}
		return dst, nil
	})
	return f
}

func bindHash(args []*Expr) (*Expr, error) {
	if len(args) == 0 {
		return nil, errMismatch
	}
	return called(vec.UBigInt.Type(), args...), nil
}

func hashKernel(*Expr) kernel.Func {
	var keys vec.Keys
	var hashes []uint64
	return func(out *vec.Vector, args []*vec.Vector) error {
		hashes = vec.Resize(hashes, out.N)
		vec.Hash(hashes, keys.Of(args))
		for i, hash := range hashes {
			out.I128[i] = vec.Int128{Lo: hash}
		}
		return nil
	}
}

func bindHex(args []*Expr) (*Expr, error) {
	switch t := args[0].Type; {
	case t.Kind == vec.UBigInt:
		return called(vec.Varchar.Type(), args...), nil
	case t.IsNumber():
		return returns(vec.Varchar, vec.BigInt)(args)
	}
	return ofBytes(vec.Varchar)(args)
}

func appendHex(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	switch args[0].Type.Physical() {
	case vec.I64:
		dst = strconv.AppendUint(dst, uint64(args[0].I64[i]), 16)
	case vec.I128:
		dst = strconv.AppendUint(dst, args[0].I128[i].Lo, 16)
	default:
		dst = hex.AppendEncode(dst, vec.AsBytes(args[0].Str[i]))
	}
	return kernel.AppendUpper(dst[:0], vec.AsString(dst)), nil
}
