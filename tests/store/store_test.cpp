#include <numeric>
#include <spectral/store/reader.hpp>
#include <spectral/store/writer.hpp>

#include "catch.hpp"

namespace spectral::test {
namespace {

namespace store = detail::store;

constexpr store::Kind parcel{"parcel", 2};

/// A stream that cannot seek, and hands over one byte at a time.
class Pipe : public std::streambuf {
 public:
  explicit Pipe(std::string bytes) : bytes_(std::move(bytes)) {}

 protected:
  int_type underflow() override {
    if (next_ == bytes_.size()) return traits_type::eof();
    char* byte = &bytes_[next_++];
    setg(byte, byte, byte + 1);
    return traits_type::to_int_type(*byte);
  }

 private:
  std::string bytes_;
  std::size_t next_ = 0;
};

std::string parcel_of(const std::vector<std::uint64_t>& fields, store::Kind kind = parcel) {
  std::ostringstream out;
  store::Writer writer(out, kind);
  for (const std::uint64_t field : fields) writer.number(field);
  writer.finish();
  return out.str();
}

/// Why the bytes are not a parcel with one matrix in it.
std::string complaint_about(const std::string& bytes) {
  Pipe pipe(bytes);
  std::istream in(&pipe);
  in.exceptions(std::ios::failbit | std::ios::eofbit);
  try {
    store::Reader reader(in, parcel);
    reader.matrix<double>();
    reader.finish();
  } catch (const FormatError& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("The checksum is CRC-32") {
  const std::string_view fox = "The quick brown fox jumps over the lazy dog";
  CHECK(store::crc32(0, std::string_view("123456789")) == 0xcbf43926U);
  CHECK(store::crc32(store::crc32(0, fox.substr(0, 11)), fox.substr(11)) == 0x414fa339U);
}

TEST_CASE("Stored numbers are little-endian") {
  CHECK(parcel_of({0x3837363534333231U}).find("12345678") == 34);
}

TEST_CASE("Stored fields come back, and what follows them stays in the stream") {
  std::vector<std::int32_t> numbers(GENERATE(0, 16'374, 200'000));
  std::iota(numbers.begin(), numbers.end(), -5);
  const RowMatrix<float> matrix = RowMatrix<float>::Random(GENERATE(0, 700), 101);
  std::ostringstream out;
  store::Writer writer(out, {"parcel", 1});
  writer.list(numbers);
  writer.text("label");
  writer.matrix(matrix);
  writer.number(-0.25);
  writer.finish();

  Pipe pipe(out.str() + "rest");
  std::istream in(&pipe);
  store::Reader reader(in, parcel);
  CHECK(reader.version() == 1);
  CHECK((reader.list<std::vector<std::int32_t>>() == numbers));
  CHECK(reader.text() == "label");
  const RowMatrix<float> loaded = reader.matrix<float>();
  REQUIRE(loaded.rows() == matrix.rows());
  CHECK((loaded == matrix));
  CHECK(reader.number<double>() == -0.25);
  reader.finish();
  std::string rest;
  in >> rest;
  CHECK(rest == "rest");
}

TEST_CASE("Every truncation and every flipped bit of a stream is named") {
  const std::string whole = parcel_of({1, 2, 7, 8});
  REQUIRE(complaint_about(whole).empty());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CHECK_THAT(complaint_about(whole.substr(0, at)), ContainsSubstring("truncated"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string bytes = whole;
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << bit));
      CHECK_THAT(complaint_about(bytes), ContainsSubstring(at < 8 ? "not saved by" : "damaged"));
    }
  }
}

TEST_CASE("Streams of another kind, a newer version or false sizes are refused") {
  CHECK_THAT(complaint_about(parcel_of({}, {"letter", 1})), ContainsSubstring("holds a letter"));
  CHECK_THAT(complaint_about(parcel_of({}, {"parcel", 3})), ContainsSubstring("version 3, newer"));
  CHECK_THAT(complaint_about(parcel_of({1, 1, 7, 8})), ContainsSubstring("more follows"));
  CHECK_THAT(complaint_about(parcel_of({1, 1ULL << 50U, 7})), ContainsSubstring("past its end"));
  CHECK_THAT(complaint_about(parcel_of({1ULL << 32U, 1ULL << 32U})), ContainsSubstring("large"));
  CHECK_THAT(complaint_about(parcel_of({~0ULL, 0})), ContainsSubstring("large"));
}

TEST_CASE("Saving to a failed stream throws") {
  std::ostream nowhere(nullptr);
  CHECK_THROWS_AS(store::Writer(nowhere, parcel), std::runtime_error);
}

}  // namespace
}  // namespace spectral::test
