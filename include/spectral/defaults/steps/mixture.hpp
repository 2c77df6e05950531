#pragma once

#include <Eigen/Cholesky>

#include "spectral/clusterer/embedding.hpp"
#include "spectral/core/decay.hpp"
#include "spectral/defaults/steps/valleys.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral::detail {

/// A Gaussian for each cluster, fitted to a sample of the points by expectation maximisation.
/// Matrices have a column for each point here, so that every loop runs along the points.
class Mixture {
 public:
  Mixture(const Space& space, Span<const double> weights, const Array<int>& labels, Index count,
          Run& run)
      : space_(space), run_(run), gaussians_(count) {
    const Array<int> sample = Random(run.options().seed)
                                  .sample(static_cast<int>(labels.size()),
                                          static_cast<int>(tuning::mixture_sample * count));
    const RowMatrix<double> points = columns_at(sample);
    RowMatrix<double> shares = RowMatrix<double>::Zero(count, sample.size());
    for (Index s = 0; s < sample.size(); ++s) {
      shares(labels[sample[s]], s) = weights.empty() ? 1 : weights[sample[s]];
    }
    const Eigen::RowVectorXd counted = shares.colwise().sum() / shares.sum();
    shares /= shares.sum();
    double last = 0;
    for (int step = 0; step < tuning::mixture_steps && fit(points, shares); ++step) {
      run.advance();
      shares = surprises(points);
      const double likelihood = share_out(shares, counted);
      const double rise = step > 0 ? likelihood - last : 0;
      gain_ += rise;
      last = likelihood;
      if (step > 0 && rise < tuning::settled_share) break;
    }
  }

  /// How far the log-likelihood per point rose from that of the labels it started with.
  [[nodiscard]] double gain() const { return gain_; }

  /// Each point's likeliest Gaussian.
  [[nodiscard]] Array<int> labels() const {
    Array<int> labels = sequence(space_.size());
    run_.parallel_for(labels.size(), 1024, [&](Index begin, Index end) {
      const RowMatrix<double> costs =
          surprises(columns_at(Span<const int>(labels).slice(begin, end)));
      for (Index i = begin; i < end; ++i) costs.col(i - begin).minCoeff(&labels[i]);
    });
    return labels;
  }

 private:
  struct Bell {
    Eigen::VectorXd mean;
    Eigen::MatrixXd root;  // the lower Cholesky factor of the covariance
    double offset = 0;
  };

  [[nodiscard]] RowMatrix<double> columns_at(Span<const int> chosen) const {
    return coordinates_at(space_, chosen).transpose();
  }

  // Each covariance is blended with the pooled one, worth a point per coordinate, so that a small
  // cluster cannot collapse. False if a cluster is empty or there is no spread.
  bool fit(const RowMatrix<double>& points, const RowMatrix<double>& shares) {
    const Eigen::VectorXd sizes = shares.rowwise().sum();
    Eigen::MatrixXd pooled = Eigen::MatrixXd::Zero(points.rows(), points.rows());
    for (Index c = 0; c < sizes.size(); ++c) {
      Bell& bell = gaussians_[c];
      bell.mean = points.lazyProduct(shares.row(c).transpose()) / sizes[c];
      const RowMatrix<double> centered = points.colwise() - bell.mean;
      const RowMatrix<double> weighted = centered * shares.row(c).asDiagonal();
      bell.root = centered.lazyProduct(weighted.transpose());
      pooled += bell.root;
    }
    if (!(pooled.trace() > 0 && sizes.minCoeff() > 0)) {
      gain_ = 0;
      return false;
    }
    pooled.diagonal() = pooled.diagonal().array() * (1 + 1e-6) + 1e-14 * pooled.trace();
    const double prior = static_cast<double>(points.rows()) / static_cast<double>(points.cols());
    for (Index c = 0; c < sizes.size(); ++c) {
      Bell& bell = gaussians_[c];
      bell.root = Eigen::LLT<Eigen::MatrixXd>((bell.root + prior * pooled) / (sizes[c] + prior))
                      .matrixLLT()
                      .eval();
      bell.offset = bell.root.diagonal().array().log().sum() - std::log(sizes[c]);
    }
    return true;
  }

  // Minus the log of each Gaussian's weighted density at each point, up to a constant.
  [[nodiscard]] RowMatrix<double> surprises(const RowMatrix<double>& points) const {
    RowMatrix<double> costs(gaussians_.size(), points.cols());
    RowMatrix<double> white(points.rows(), points.cols());
    for (Index c = 0; c < costs.rows(); ++c) {
      const Bell& bell = gaussians_[c];
      costs.row(c).setConstant(bell.offset);
      for (Index a = 0; a < points.rows(); ++a) {
        white.row(a) = points.row(a).array() - bell.mean[a];
        for (Index b = 0; b < a; ++b) white.row(a) -= bell.root(a, b) * white.row(b);
        white.row(a) *= 1 / bell.root(a, a);
        costs.row(c) += 0.5 * white.row(a).cwiseAbs2();
      }
    }
    return costs;
  }

  // Turns surprises into each Gaussian's share of `counted`, and returns the mean log-likelihood.
  static double share_out(RowMatrix<double>& costs, const Eigen::RowVectorXd& counted) {
    const Eigen::RowVectorXd least = costs.colwise().minCoeff();
    costs.rowwise() -= least;
    costs = costs.cwiseMin(100.0);  // no share is denormal
    decay(costs.data(), costs.size());
    const Eigen::RowVectorXd sums = costs.colwise().sum();
    costs *= counted.cwiseQuotient(sums).eval().asDiagonal();
    return counted.dot(sums.array().log().matrix() - least);
  }

  const Space& space_;
  Run& run_;
  Array<Bell> gaussians_;
  double gain_ = 0;
};

}  // namespace spectral::detail
