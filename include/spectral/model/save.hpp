#pragma once

// Writes a model. docs/models.md lists the fields.

#include "spectral/model/predict.hpp"
#include "spectral/model/report_fields.hpp"

namespace spectral::detail {

inline constexpr store::Kind model_kind{"model", 1};

template <class Scalar>
void save_model(std::ostream& stream, const Trained<Scalar>& model, Span<const int> numbers) {
  const Spacing& spacing = model.spacing;
  const Frame& frame = spacing.frame;
  const Result<Scalar>& result = model.result;
  store::Writer out(stream, model_kind);
  const auto byte = [&](auto value) { out.number(static_cast<std::uint8_t>(value)); };
  byte(sizeof(Scalar));
  byte(frame.scaling);
  byte(frame.measure);
  byte(frame.own_index);
  byte(frame.vocabulary.has_value());
  out.number(std::int64_t{frame.columns});
  out.number(frame.unit);
  out.list(frame.means);
  out.list(frame.spreads);

  const Coordinates coordinates = spacing.space->coordinates();
  if (frame.vocabulary) {
    const SparseRows<Scalar>& points = *std::get<Sparse<Scalar>>(coordinates);
    Array<std::int32_t> sizes;
    for (Index i = 0; i < points.size(); ++i)
      sizes.push_back(static_cast<int>(points[i].terms.size()));
    out.list(frame.vocabulary->columns());
    out.list(sizes);
    out.list(points.terms);
    out.list(points.values);
  } else {
    const auto& points = std::get<Dense<Scalar>>(coordinates);
    out.matrix(points.data, points.rows, points.cols, points.row_step);
  }
  out.list(spacing.space->rows());
  out.list(spacing.close);
  out.list(spacing.reach);
  byte(spacing.search);
  out.number(spacing.seed);
  out.number(std::int64_t{spacing.space->effort() == full_effort ? 0 : spacing.space->effort()});

  out.list(numbers);
  out.matrix(model.territories.centers);
  out.list(model.territories.radii);
  out.list(result.labels);
  out.list(result.confidence);
  out.list(result.eigenvalues);
  out.matrix(result.embedding);
  write_report(out, result.report);
  out.finish();
}

}  // namespace spectral::detail
