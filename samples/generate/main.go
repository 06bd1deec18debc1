// Generate writes the sample files, the same at every run: go run ./samples/generate
package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
)

const (
	year           = 2024
	ordersPerMonth = 4000 // and per row group
	customerCount  = 500
	// In March and April, one carrier crushes a share of the fragile goods.
	badCarrier        = "Albatross"
	crushedShare      = 0.3
	usualComplaints   = 0.02
	firstBad, lastBad = time.March, time.April
)

type product struct {
	name, category string
	cents          int64
	fragile        bool
}

var (
	products = []product{
		{"Assam", "tea", 650, false}, {"Darjeeling", "tea", 1190, false}, {"Earl Grey", "tea", 720, false},
		{"Sencha", "tea", 980, false}, {"Oolong", "tea", 1340, false}, {"Rooibos", "tea", 540, false},
		{"Glass teapot", "teaware", 2900, true}, {"Porcelain cup", "teaware", 1450, true}, {"Iron kettle", "teaware", 6400, false},
		{"Strainer, fine", "teaware", 490, false}, {"Shortbread", "food", 380, false}, {"Honey", "food", 870, false},
	}
	carriers = []string{badCarrier, "Badger", "Camel"}
	cities   = [][2]string{{"Oslo", "NO"}, {"Tromsø", "NO"}, {"Lyon", "FR"}, {"Paris", "FR"}, {"Köln", "DE"}, {"Berlin", "DE"}, {"Porto", "PT"}, {"Kraków", "PL"}}
	reasons  = []string{"late", "wrong item", "missing", "broken"}
)

type order struct {
	OrderID    string `parquet:"order_id"`
	OrderedOn  int32  `parquet:"ordered_on,date,dict"`
	CustomerID int32  `parquet:"customer_id"`
	ProductID  int32  `parquet:"product_id,dict"`
	Quantity   int32  `parquet:"quantity,dict"`
	Total      int64  `parquet:"total,decimal(2:10),dict"`
	Carrier    string `parquet:"carrier,dict"`
}

func main() {
	if err := generate("samples"); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) error {
	random := rand.New(rand.NewPCG(year, 1))
	orders, complaints := makeOrders(random)
	return errors.Join(
		parquet.WriteFile(filepath.Join(dir, "orders.parquet"), orders,
			parquet.MaxRowsPerRowGroup(ordersPerMonth), parquet.Compression(&parquet.Zstd)),
		writeCSV(filepath.Join(dir, "complaints.csv"), complaints),
		writeCSV(filepath.Join(dir, "customers.csv"), makeCustomers(random)),
		writeCSV(filepath.Join(dir, "products.csv"), productRows()),
	)
}

// makeOrders returns a year's orders by date, and the complaints about those of the bad months.
func makeOrders(random *rand.Rand) (orders []order, complaints [][]string) {
	const day = 24 * time.Hour
	complaints = [][]string{{"order_id", "received_on", "reason"}}
	for month := time.January; month <= time.December; month++ {
		days := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
		for i := range ordersPerMonth {
			date := time.Date(year, month, 1+i*days/ordersPerMonth, 0, 0, 0, 0, time.UTC)
			item, quantity := random.IntN(len(products)), 1+random.IntN(3)
			o := order{
				OrderID:    fmt.Sprintf("T-%05d", len(orders)+1),
				OrderedOn:  int32(date.Unix() / int64(day.Seconds())),
				CustomerID: 1 + random.Int32N(customerCount),
				ProductID:  int32(1 + item),
				Quantity:   int32(quantity),
				Total:      products[item].cents * int64(quantity),
				Carrier:    carriers[random.IntN(len(carriers))],
			}
			orders = append(orders, o)
			if reason := complaint(random, o); reason != "" && month >= firstBad && month <= lastBad {
				received := date.Add(time.Duration(3+random.IntN(7)) * day)
				complaints = append(complaints, []string{o.OrderID, received.Format(time.DateOnly), reason})
			}
		}
	}
	return orders, complaints
}

func complaint(random *rand.Rand, o order) (reason string) {
	switch {
	case o.Carrier == badCarrier && products[o.ProductID-1].fragile && random.Float64() < crushedShare:
		return "broken"
	case random.Float64() < usualComplaints:
		return reasons[random.IntN(len(reasons))]
	}
	return ""
}

func makeCustomers(random *rand.Rand) [][]string {
	rows := [][]string{{"customer_id", "city", "country", "member"}}
	for id := 1; id <= customerCount; id++ {
		city := cities[random.IntN(len(cities))]
		rows = append(rows, []string{strconv.Itoa(id), city[0], city[1], strconv.FormatBool(random.IntN(4) == 0)})
	}
	return rows
}

func productRows() [][]string {
	rows := [][]string{{"product_id", "product", "category", "price"}}
	for i, p := range products {
		rows = append(rows, []string{strconv.Itoa(i + 1), p.name, p.category, fmt.Sprintf("%d.%02d", p.cents/100, p.cents%100)})
	}
	return rows
}

func writeCSV(path string, rows [][]string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(f).WriteAll(rows), f.Close())
}
