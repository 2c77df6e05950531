#pragma once

// A report is saved as named fields, so that it can gain and lose some without a new version.

#include "spectral/core/finite.hpp"
#include "spectral/core/report.hpp"
#include "spectral/store/reader.hpp"
#include "spectral/store/writer.hpp"

namespace spectral::detail {

/// All but the times, so that equal fits give equal bytes.
template <class AnyReport, class Visit>
void for_each_saved_field(AnyReport& report, const Visit& visit) {
  visit("kernel", report.kernel);
  visit("graph", report.graph);
  visit("laplacian", report.laplacian);
  visit("clusterer", report.clusterer);
  visit("neighbors", report.neighbors);
  visit("sigma", report.sigma);
  visit("radius", report.radius);
  visit("regularization", report.regularization);
  visit("duplicates", report.duplicates);
  visit("dimension", report.dimension);
  visit("edges", report.edges);
  visit("components", report.components);
  visit("strays", report.strays);
  visit("search", report.search);
  visit("recall", report.recall);
  visit("solver", report.solver);
  visit("iterations", report.iterations);
  visit("residual", report.residual);
  visit("next_eigenvalue", report.next_eigenvalue);
  visit("gap", report.gap);
  visit("ncut", report.ncut);
  visit("modularity", report.modularity);
  visit("sizes", report.sizes);
  visit("conductance", report.conductance);
  visit("candidates", report.candidates);
  visit("notes", report.notes);
}

/// Any field's value, as numbers and texts.
class FieldValue {
 public:
  FieldValue() = default;
  explicit FieldValue(store::Reader& in) : numbers_(in.list<std::vector<double>>()) {
    for (auto left = in.number<std::uint64_t>(); left > 0; --left) texts_.push_back(in.text());
  }

  void write(store::Writer& out) const {
    out.list(numbers_);
    out.number(static_cast<std::uint64_t>(texts_.size()));
    for (const std::string& item : texts_) out.text(item);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      texts_.push_back(value);
    } else if constexpr (std::is_same_v<T, Candidate>) {
      numbers_.insert(numbers_.end(), {static_cast<double>(value.clusters), value.score});
    } else if constexpr (requires { value.has_value(); }) {
      if (value) put(*value);
    } else if constexpr (requires { value.begin(); }) {
      for (const auto& item : value) put(item);
    } else {
      numbers_.push_back(static_cast<double>(value));
    }
  }

  /// False if what is held does not suit the type.
  template <class T>
  [[nodiscard]] bool take(T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      if (taken_ >= texts_.size()) return false;
      value = texts_[taken_++];
    } else if constexpr (std::is_same_v<T, Candidate>) {
      return take(value.clusters) && take(value.score);
    } else if constexpr (requires { value.has_value(); }) {
      return numbers_.empty() || take(value.emplace());
    } else if constexpr (requires { value.begin(); }) {
      while (taken_ < numbers_.size() + texts_.size()) {
        if (!take(value.emplace_back())) return false;
      }
    } else {
      if (taken_ >= numbers_.size()) return false;
      const double number = numbers_[taken_++];
      if (!std::is_same_v<T, double> && !is_within(number, 0, most<T>())) return false;
      using Exact = std::conditional_t<std::is_enum_v<T>, int, T>;
      value = static_cast<T>(static_cast<Exact>(number));
    }
    return true;
  }

 private:
  template <class T>
  static constexpr double most() {
    if (std::is_same_v<T, Search>) return static_cast<double>(Search::approximate);
    if (std::is_same_v<T, Solver>) return static_cast<double>(Solver::multilevel);
    return sizeof(T) == 8 ? 0x1p62 : std::numeric_limits<int>::max();
  }

  std::vector<double> numbers_;
  std::vector<std::string> texts_;
  std::size_t taken_ = 0;
};

/// An empty name ends the fields.
template <class = void>
void write_report(store::Writer& out, const Report& report) {
  for_each_saved_field(report, [&](std::string_view name, const auto& field) {
    FieldValue value;
    value.put(field);
    out.text(name);
    value.write(out);
  });
  out.text("");
}

template <class = void>
Report read_report(store::Reader& in) {
  Report report;
  for (std::string name = in.text(); !name.empty(); name = in.text()) {
    FieldValue value(in);
    for_each_saved_field(report, [&](std::string_view known, auto& field) {
      if (name == known) in.require(value.take(field), "a field of the report has a false value");
    });
  }
  return report;
}

}  // namespace spectral::detail
