#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "catch.hpp"
#include "support/read/formats.hpp"
#include "support/read/row_lists.hpp"
#include "support/text.hpp"

using namespace examples;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;
using Links = std::vector<Link>;

namespace {

template <class Held = Points<double>>
Held read(const std::string& name, const std::string& bytes, const Layout& layout = {}) {
  return std::get<Held>(read_dataset({name, bytes}, Format::automatic, layout));
}

void check_refusal(const std::string& name, const std::string& bytes, const std::string& start,
                   const Layout& layout = {}) {
  std::string message = "accepted";
  try {
    read_dataset({name, bytes}, Format::automatic, layout);
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  INFO(message);
  CHECK(message.substr(0, start.size()) == start);
}

template <class Stored>
std::string npy(const std::string& type, const std::string& shape,
                const std::vector<Stored>& values, const std::string& fortran = "False") {
  const std::string header =
      join("{'descr': '", type, "', 'fortran_order': ", fortran, ", 'shape': ", shape, ", }\n");
  std::string bytes = join("\x93NUMPY\x01", '\0', static_cast<char>(header.size()), '\0', header);
  for (const Stored value : values) {
    auto raw = std::bit_cast<std::array<char, sizeof(Stored)>>(value);
    if ((type[0] == '>') != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  }
  return bytes;
}

std::string mtx(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  for (const char* text : {
           "1.5,-2\n30,4\n",
           "1.5,-2\r\n30,4",
           "1.5,-2\r30,4\r",
           "1.5\t-2\n30\t4\n",
           "1.5;-2\n30;4\n",
           "1.5|-2\n30|4\n",
           "  1.5   -2 \n 30 \t 4\n",
           "1.5 , -2,\n+3e1, 4.,\n",
           "\xEF\xBB\xBF\"1.5\",\"-2\"\n\"30\",\"4\"\n",
           "x,y\n1.5,-2\n30,4\n",
           "\"x; m\",\"y\nin \"\"m\"\"\"\n1.5,-2\n30,4\n",
           "# x; y\n\n1.5,-2\n\n% later\n// 7,8\n30,4\n,\n\n",
           "sep=:\r\r\nx:y\r\r\n1.5:-2\r\r\n30:4\r\r\n",
           ",,\n,x,,y\n,1.5,,-2\n,30,,4\n",
           "0,1\n1.5,-2.0\n30.0,4.0\n",
           ",0,1\n7,1.5,-2\n3,30,4\n",
           "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 30 4\n",
       }) {
    INFO(text);
    const auto table = read("a.csv", text).table;
    CHECK(table.rows == 2);
    CHECK(table.values == Numbers{1.5, -2, 30, 4});
  }
}

TEST_CASE("a layout settles what a table leaves open") {
  CHECK(read("a", "1,5;2\n", {.decimal_comma = true}).table.values == Numbers{1.5, 2});
  CHECK(read("a", "0,1\n7,8\n", {.header = true}).table.values == Numbers{7, 8});
  CHECK(read("a", "A title\n7,8\n", {.skip_lines = 1}).table.values == Numbers{7, 8});
  CHECK(read("a", "7:8\n", {.delimiter = ':'}).table.values == Numbers{7, 8});
}

TEST_CASE("columns are chosen by name, number or range") {
  const std::string text = "id,x,y,mass\nann,1,2,3\n\"b,\"\"c\",4,5,6\n";
  const auto named = read("a", text, {.columns = {"y", "x"}, .weights = "mass"});
  CHECK(named.table.values == Numbers{2, 1, 5, 4});
  CHECK(named.names == Names{"y", "x"});
  CHECK(named.weights == Numbers{3, 6});
  CHECK(read("a", text, {.columns = {"2-"}, .weights = "3"}).table.values == Numbers{1, 3, 4, 6});
  CHECK(read("a", "1,2,cat\n3,4,dog\n", {.columns = {"1-2"}}).table.rows == 2);

  check_refusal("a", text, "a: there is no column \"z\"", {.columns = {"z"}});
  check_refusal("a", text, "a: there is no column \"0\"", {.columns = {"0"}});
  check_refusal("a", text, "a: there is no column \"3-5\"", {.columns = {"3-5"}});
  check_refusal("a", "x,x\n1,2\n", "a: several columns", {.columns = {"x"}});
  check_refusal("a", "1\n", "a: no column is left", {.weights = "1"});
}

TEST_CASE("a bad table is refused with its line") {
  check_refusal("a", "", "a: there is no data");
  check_refusal("a", "x,y\n", "a:1: there is a header but no data");
  check_refusal("a", "1,2\r\n\r\n3,x\r\n", "a:3: column 2 holds \"x\"");
  check_refusal("a", "\"x\ny\",z\n1,2\n3\n", "a:4: column 2 has no value");
  check_refusal("a", "1,2\n3,4,5\n", "a:2: found 3 columns");
  check_refusal("a", "1,O\n3,4\n", "a:1: column 2 holds \"O\"");
  check_refusal("a", "1,2\n#N/A,4\n", "a:2: column 1 holds \"#N/A\"");
  check_refusal("a", "1,2\nnan,4\n", "a:2: column 1 holds \"nan\", which is not finite");
  check_refusal("a", "1;2\n3,5;4\n", "a:2: column 1 holds \"3,5\", which is not a number; if");
  check_refusal("a", "1;2.000\n", "a:1: column 2 holds \"2.000\"", {.decimal_comma = true});
  check_refusal("a", "1,2\n\"3,4\n", "a:2: a quote is never closed");
  check_refusal("a", "1,2\n\"3\"0,4\n", "a:2: column 1 goes on");
  check_refusal("a", "1,2\n3,-4\n", "a:2: the weight -4", {.weights = "2"});
  check_refusal("a", "1,2\n\x1B[0m,4\n", "a:2: column 1 holds \"?[0m\"");
  check_refusal("a", std::string{'\xFF', '\xFE', '1', '\0'}, "a: this is not UTF-8");
}

TEST_CASE("ids are kept beside the features") {
  for (const char* text :
       {",x\n7,1.5\n8,2\n", ",0\n7,1.5\n8,2\n", "x,CustomerID\n1.5,7\n2,8\n",
        "Unnamed: 0,x\n7,1.5\n8,2\n", "No.,x\n7,1.5\n8,2\n", "id,2020\n7,1.5\n8,2\n",
        "# id x\n7,1.5\n8,2\n", "id,x,shop_id\n7,1.5,1\n8,2,1\n"}) {
    INFO(text);
    CHECK(read("a", text).ids == Names{"7", "8"});
    CHECK(read("a", text).table.values == Numbers{1.5, 2});
  }
  CHECK(read("a", "city,x\nÅs,1\nRome,2\n").ids == Names{"Ås", "Rome"});
  CHECK(read("a", "1,ann\n2,bob\n", {.id = "2"}).ids == Names{"ann", "bob"});
  CHECK(read("a", "id,x\n7,1\n", {.columns = {"1-"}}).table.values == Numbers{7, 1});

  for (const char* text : {"acid,x\n3,1\n9,2\n", "ID,OD\n1.5,2\n2.5,3\n", "row,col\n4,1\n2,2\n",
                           "src_bytes,dst_bytes\n4,1\n2,2\n", "x1,x2\n4,1\n2,2\n"}) {
    INFO(text);
    CHECK(read("a", text).table.columns == 2);
  }
  check_refusal("a", "id,x\n1,5\n2,6\nTotal,11\n", "a:4: the last row seems to be a total");
  check_refusal("a", "user_id,film_id,stars\n1,5,4\n1,6,3\n", "a: two columns of ids");
  check_refusal("a", "sex,x\nf,1\nf,2\n", "a:2: column 1 holds \"f\"");
  check_refusal("a", "price,x\n€1,1\n€2,2\n", "a:2: column 1 holds \"€1\"");
  check_refusal("a", "x,y,\n1,2,3\n", "a:2: found 3 columns");
}

TEST_CASE("a table that reads in two ways is refused") {
  check_refusal("a", "0,1\n7,8\n", "a:1: this line may be a point");
  CHECK(read("a", "0,1\n7,8\n", {.header = false}).table.rows == 2);
  CHECK(read("a", "0,1\n0.5,8\n1,2\n").table.rows == 3);
  CHECK(read("a", "0,1,2,3\n7,8,1,1\n").table.rows == 1);
  const std::string line = "0,1,2\n1,0,1\n2,1,0\n";
  for (const std::string& text : {line, "0,1,2\n" + line}) {
    CHECK(read("a", text, {.holds = Holds::distances}).table.values ==
          Numbers{0, 1, 2, 1, 0, 1, 2, 1, 0});
  }

  std::string counted;
  std::string tenths;
  for (int row = 1; row <= 30; ++row) {
    counted += join(row, ",0.5\n");
    tenths += join(row / 7, ',', (row * 3) % 10, '\n');
  }
  check_refusal("a", counted, "a: column 1 counts up by one");
  CHECK(read("a", counted, {.id = "1"}).table.columns == 1);
  CHECK(read("a", counted, {.columns = {"1-"}}).table.columns == 2);

  for (const std::string& text : {tenths, std::string("1,5\n2,05\n"), std::string("1,5\n-0,5\n")}) {
    check_refusal("a", text, "a:1: this may be one column with decimal commas");
    CHECK(read("a", text, {.decimal_comma = true}).table.columns == 1);
    CHECK(read("a", text, {.delimiter = ','}).table.columns == 2);
  }
}

TEST_CASE("no row is lost in silence") {
  check_refusal("a", "1,2\n,\n3,4\n", "a:2: this row has no values");
  check_refusal("a", ",\n3,4\n", "a:1: this row has no values");
  check_refusal("a", "1\t2\n\t\n3\t4\n", "a:2: this row has no values");
  check_refusal("a", "x\n1\n\"\"\n3\n", "a:3: this row has no values");
  check_refusal("a", "1\n\n3\n", "a:2: this row has no values");
  check_refusal("a", "NA,NA\n3,4\n", "a:1: column 1 holds \"NA\"");
  check_refusal("a", ",2.5\n1.5,3\n2.5,4\n", "a:1: column 1 has no value");

  const std::string marked = "name,x\nsalt,1\n% fat,2\n# a remark\nsugar,3\n";
  check_refusal("a", marked, "a:3: this line may be a comment or a row");
  CHECK(read("a", marked, {.comments = true}).ids == Names{"salt", "sugar"});
  CHECK(read("a", "name,x\n# 1,2\n", {.id = "1", .comments = false}).ids == Names{"# 1"});
}

TEST_CASE("a long file reads the same in chunks of any size") {
  constexpr int rows = 20'000;  // Several windows of text.
  Names ids;
  std::vector<float> by_column(2 * std::size_t{rows});
  Numbers values;
  std::string quoted = "id,x,y\r\n";
  std::string plain;
  for (int row = 0; row < rows; ++row) {
    ids.push_back(join("two\nlines ", row));
    values.insert(values.end(), {row * 0.5, -3.0 * row});
    by_column[row] = static_cast<float>(row * 0.5);
    by_column[rows + row] = static_cast<float>(-3 * row);
    quoted += join('"', ids.back(), "\",", row * 0.5, ',', -3 * row, "\r\n");
    plain += join(row * 0.5, ' ', -3 * row, '\r');
  }
  CHECK(read("a", quoted).ids == ids);
  check_refusal("a", quoted + "z,1,x\r\n", join("a:", (2 * rows) + 2, ": column 3"));

  const std::string shape = join('(', rows, ", 2)");
  for (const std::string& bytes :
       {quoted, plain, npy<double>("<f8", shape, values),
        npy<double>("<f8", shape, {by_column.begin(), by_column.end()}, "True")}) {
    const Source source{.name = "a",
                        .file = std::make_shared<std::istringstream>(bytes),
                        .file_size = bytes.size()};
    const auto chunks = std::get<Chunks<double>>(open_dataset(source));
    Numbers found;
    for (double share = 0; share < 1;) {
      const Points<double> chunk = chunks.next(777);
      found.insert(found.end(), chunk.table.values.begin(), chunk.table.values.end());
      share = chunk.share_read;
    }
    CHECK(found == values);
  }
}

TEST_CASE("a NumPy array keeps its values in any type and order") {
  const auto single = read<Points<float>>("a", npy<float>("<f4", "(2, 3)", {1, 2, 3, 4, 5, 6}));
  CHECK(single.table.columns == 3);
  CHECK(single.table.values == std::vector<float>{1, 2, 3, 4, 5, 6});

  const std::string fortran = npy<double>(">f8", "(2, 3)", {1, 4, 2, 5, 3, 6}, "True");
  CHECK(read("a", fortran).table.values == Numbers{1, 2, 3, 4, 5, 6});
  CHECK(read("a", fortran, {.weights = "2"}).table.values == Numbers{1, 3, 4, 6});
  CHECK(read("a", fortran, {.part = 0, .parts = 3}).table.rows == 0);
  CHECK(read("a", fortran, {.part = 2, .parts = 3}).table.values == Numbers{4, 5, 6});
  CHECK(read("a", fortran, {.weights = "2"}).weights == Numbers{2, 5});

  CHECK(read("a", npy<std::int64_t>("<i8", "(2,)", {-7, 16'777'217})).table.values ==
        Numbers{-7, 16'777'217});
  CHECK(read<Points<float>>("a", npy<std::uint8_t>("|u1", "(1, 1)", {255})).table(0, 0) == 255);
  const auto halves = npy<std::uint16_t>("<f2", "(5,)", {0x3C00, 0xC100, 0x0001, 0x7BFF, 0x7C00});
  CHECK(read<Points<float>>("a", halves).table.values ==
        std::vector<float>{1, -2.5, 0x1p-24F, 65504, std::numeric_limits<float>::infinity()});
}

TEST_CASE("a bad NumPy array is refused") {
  check_refusal("a", "PK\x03\x04", "a: this is a zip archive, as an .npz");
  check_refusal("a.npy", "1,2\n", "a.npy: this is not a NumPy");
  check_refusal("a", npy<float>("<f4", "(1,)", {1}).substr(0, 30), "a: the NumPy header is cut");
  check_refusal("a", npy<float>("<f4", "(2, 2)", {1, 2, 3}), "a: the header promises 2 x 2");
  check_refusal("a", npy<float>("<f4", "(4294967296, 4294967296)", {}), "a: the header promises");
  check_refusal("a", npy<float>("<f4", "(1, 1, 1)", {1}), "a: the array has 3 dimensions");
  check_refusal("a", npy<float>("<f4", "(0, 2)", {}), "a: the array is empty");
  check_refusal("a", npy<double>("<c8", "(1,)", {1}), "a: cannot read the NumPy type \"c8\"");
}

TEST_CASE("an edge list takes any names") {
  const auto plain = read<Network>("a.edges", "# friends\nann #bob\n#bob\t\"Cy D\"\n007 7\n");
  CHECK(plain.names == Names{"ann", "#bob", "Cy D", "007", "7"});
  CHECK(plain.links == Links{{0, 1, 1}, {1, 2, 1}, {3, 4, 1}});

  const auto weighted = read<Network>("a.edges", "Source,Target,Weight\nNew York,Zürich,2.5\n");
  CHECK(weighted.names == Names{"New York", "Zürich"});
  CHECK(weighted.links == Links{{0, 1, 2.5}});

  CHECK(read<Network>("a.edges", "weight,i,j\n5,1,2\n").links == Links{{0, 1, 5}});
  const Layout layout{.columns = {"u", "v"}, .weights = "n"};
  CHECK(read<Network>("a.edges", "day,n,u,v\nMon,3,a,b\n", layout).links == Links{{0, 1, 3}});
}

TEST_CASE("an edge list reads the same however it was saved") {
  const auto check = [](const char* name, const char* text) {
    INFO(text);
    CHECK(read<Network>(name, text).names == Names{"5", "6", "7"});
    CHECK(read<Network>(name, text).links == Links{{0, 1, 1}, {1, 2, 2}});
  };
  for (const char* text : {"5 6\n6 7 2\n", "// a b\n5 6 1\n6 7 2\n", "i j n\n5 6\n6 7 2\n"}) {
    check("a.edges", text);
  }
  for (const char* text :
       {"# Nodes: 3\n# FromNodeId\tToNodeId\n5\t6\n6\t7\t2\n", "id_1,id_2,count\n5,6,1\n6,7,2\n",
        "n,target,source\n1,6,5\n2,7,6\n", ",source,target,kind,weight\n0,5,6,x,1\n1,6,7,y,2\n",
        "5 6 {'a': 3, 'b': 4}\n6 7 {'weight': 2.0}\n",
        "5 6 {}\n6 7 {'weight': np.float64(2.0), 'b': 4}\n"}) {
    check("a.csv", text);
  }
  CHECK(read<Network>("a.edges", "node1 node2\nnode2 node3\n").vertices == 3);
  CHECK(read("a.csv", "from,to\n1.5,2\n").table.rows == 1);
  CHECK(read("a.csv", "from,to,x\n1,2,3\n", {.columns = {"x"}}).table.rows == 1);
}

TEST_CASE("a bad edge list is refused with its line") {
  check_refusal("a.edges", "a b\nc\n", "a.edges:2: column 2 names no vertex");
  check_refusal("a.edges", "a b\nc d 2 3\n", "a.edges:2: found 4 columns");
  check_refusal("a.edges", "a b 1\nc d\n", "a.edges:2: column 3 has no value", {.weights = "3"});
  check_refusal("a.edges", "a b {'weight': 'x'}\n", "a.edges:1: column 3 holds");
  check_refusal("a.edges", "a b {'w': 1}\n", "a.edges: the first edges have no", {.weights = "v"});
  check_refusal("a.edges", "a b 1\nc d -1\n", "a.edges:2: the weight -1");
  check_refusal("a.edges", "a b 1 2\n", "a.edges:1: an edge is two vertices");
}

TEST_CASE("Matrix Market files of each kind") {
  const auto pattern = read<Network>("a", mtx("coordinate pattern symmetric\n%\"c\n4 4 1\n2 1\n"));
  CHECK(pattern.vertices == 4);
  CHECK(pattern.links == Links{{1, 0, 1}});
  CHECK_FALSE(pattern.directed);

  const auto general = read<Network>("a", mtx("Coordinate Real General\n2 2 2\n1 2 .5\n2 1 3\n"));
  CHECK(general.links == Links{{0, 1, 0.5}, {1, 0, 3}});
  CHECK(general.directed);

  const auto wide = read<SparseTable>("a", mtx("coordinate real general\n2 3 1\n1 3 -4\n"));
  CHECK(wide.columns == 3);
  CHECK(wide.entries == Links{{0, 2, -4}});
  CHECK(read<SparseTable>("a", mtx("coordinate unsigned-integer symmetric\n2 2 1\n2 1 4\n"),
                          {.holds = Holds::points})
            .entries == Links{{1, 0, 4}, {0, 1, 4}});

  CHECK(read("a", mtx("array real general\n3 2\n1\n2\n3\n4\n5\n6\n")).table.values ==
        Numbers{1, 4, 2, 5, 3, 6});
  CHECK(read("a", mtx("array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n")).table.values ==
        Numbers{1, 2, 3, 2, 4, 5, 3, 5, 6});
}

TEST_CASE("a bad Matrix Market file is refused with its line") {
  const std::string real = mtx("coordinate real general\n");
  check_refusal("a.mtx", "2 2 0\n", "a.mtx:1: expected the banner");
  check_refusal("a", mtx("coordinate complex general\n"), "a:1: the banner has \"complex\"");
  check_refusal("a", real + "2 3 0\n", "a:2: this matrix must be square",
                {.holds = Holds::affinity});
  check_refusal("a", real + "2 2 1\n0 1 1\n", "a:3: column 1 holds \"0\"");
  check_refusal("a", real + "2 2 1\n1 3 1\n", "a:3: column 2 holds \"3\"");
  check_refusal("a", real + "2 2 1\n1 2\n", "a:3: expected 3 numbers");
  check_refusal("a", real + "2 2 2\n1 2 1\n", "a:3: the size line promises 2 entries");
  check_refusal("a", real + "2 2 1\n1 2 1\n2 1 1\n", "a:4: the size line promises 1 entry");
  check_refusal("a", real + "2000000000 2000000000 0\n", "a:2: over 10,000,000 vertices");
}

TEST_CASE("pairs and known labels name rows by id, or else by number") {
  using Pairs = std::vector<std::array<int, 2>>;
  const Names ids{"7", "=b", "c", "c"};
  CHECK(read_pairs({"a", "i,j\n0,3\n2,1\n"}, {4}) == Pairs{{0, 3}, {2, 1}});
  CHECK(read_pairs({"a", "'=b 7\n"}, {4, ids}) == Pairs{{1, 0}});
  CHECK_THROWS(read_pairs({"a", "0,4\n"}, {4}));
  CHECK_THROWS(read_pairs({"a", "0,1\n"}, {4, ids}));
  CHECK_THROWS(read_pairs({"a", "7,c\n"}, {4, ids}));

  CHECK(read_known_labels({"a", "NA\n2.0\n-1\n0\n"}, {4}) == std::vector{-1, 2, -1, 0});
  CHECK(read_known_labels({"a", "id,label\n7,\n=b,3\n"}, {4, ids}) == std::vector{-1, 3, -1, -1});
  CHECK_THROWS(read_known_labels({"a", "1\n\n0\n1\n"}, {4}));
  CHECK_THROWS(read_known_labels({"a", "1,0\n1,2\n"}, {4}));
  CHECK(read("a", "x,y,kind\n1,2,\n3,4,1.0\n", {.known = "kind"}).known == std::vector{-1, 1});
  check_refusal("a", "1,0.5\n", "a:1: column 2 holds \"0.5\", which is not a label",
                {.known = "2"});
}
