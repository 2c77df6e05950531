// A libFuzzer target for Model::load. docs/models.md has the command.

#include <spectral/model.hpp>
#include <sstream>

namespace {

void load_and_use(const std::string& bytes) try {
  std::istringstream in(bytes);
  const spectral::Options options{.threads = 1};
  const auto model = spectral::Model<double>::load(in, {}, options);
  std::ostringstream out;
  model.save(out);
  const spectral::Index columns = model.trained().spacing.frame.columns;
  if (columns > 4096) return;
  const spectral::RowMatrix<double> ones = spectral::RowMatrix<double>::Ones(2, columns);
  static_cast<void>(model.assess(ones, options));
} catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): a refusal is right
}

}  // namespace

// A changed byte would never pass the checksum, so the fields also get a new container.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t before_fields = 33;
  constexpr std::size_t after_fields = 16;
  load_and_use({data, data + size});
  std::ostringstream out;
  spectral::detail::store::Writer writer(out, spectral::detail::model_kind);
  for (std::size_t at = before_fields; at + after_fields < size; ++at) writer.number(data[at]);
  writer.finish();
  load_and_use(out.str());
  return 0;
}
