#pragma once

#include "spectral/bipartite/side_product.hpp"
#include "spectral/defaults/auto_solver.hpp"
#include "spectral/eigen/orthonormal.hpp"

namespace spectral::detail {

/// With the mass D + shift, the eigenvalues of a bipartite graph are 1 - sigma for the singular
/// values of its scaled table B. This iterates a block with B' B, filtered by the first Chebyshev
/// polynomial, and keeps it orthonormal on the shorter side alone.
template <class = void>
class TableIteration {
 public:
  TableIteration(const Eigenproblem& problem, Index rows, Index width)
      : problem_(problem), mass_(problem.pencil.mass), unit_(mass_.mean()), width_(width) {
    const Index columns = problem.graph.size() - rows;
    short_ = {columns < rows ? rows : 0, allocate<float>(std::min(rows, columns), width)};
    long_ = {columns < rows ? 0 : rows, allocate<float>(std::max(rows, columns), width)};
    image_ = {short_.first, allocate<float>(short_.block.rows(), width)};
    Random random(problem.run.options().seed);
    for (Index at = 0; at < image_.block.size(); ++at) {
      image_.block.data()[at] = static_cast<float>(random.uniform() - 0.5);
    }
  }

  /// Nothing if the table's rank is too low for the block, or if `steps` do not suffice.
  std::optional<Eigenpairs> solve(int steps) {
    RowMatrix<double> gram = inner(image_, image_);
    double shift = 0;
    for (int step = 1; step <= steps && orthonormalize(gram); ++step) {
      gather_side(problem_.graph, short_, mass_, long_, problem_.run);
      gather_side(problem_.graph, long_, mass_, image_, problem_.run);
      const RowMatrix<double> rayleigh = inner(short_, image_);
      gram = inner(image_, image_);
      // On a wide block, the small eigenproblem costs as much as the products.
      if (width_ <= 4 * lanes || step % 2 == 0) {
        const SymmetricEigen<double> ritz = symmetric_eigen(rayleigh);
        if (has_converged(ritz, gram)) {
          problem_.run.report().solver = Solver::chebyshev;
          problem_.run.report().iterations = step;
          return pairs_of(ritz);
        }
        shift = ritz.values[0] / 2;
      }
      image_.block -= static_cast<float>(shift) * short_.block;
      gram -= 2 * shift * rayleigh;
      gram.diagonal().array() += shift * shift;
    }
    return {};
  }

 private:
  // a' M b, for blocks on the shorter side.
  [[nodiscard]] RowMatrix<double> inner(const Side& a, const Side& b) const {
    static constexpr Index batch = 256;  // sums in float stay short
    const RowMatrix<double> zero = RowMatrix<double>::Zero(width_, width_);
    return problem_.run.parallel_sum(a.block.rows(), 4 * batch, zero,
                                     [&](Index begin, Index end, RowMatrix<double>& sum) {
      RowMatrix<float> weighted(batch, width_);
      RowMatrix<float> part(width_, width_);
      for (Index first = begin; first < end; first += batch) {
        const Index count = std::min(batch, end - first);
        for (Index i = 0; i < count; ++i) {
          weighted.row(i) =
              a.block.row(first + i) * static_cast<float>(mass_[a.first + first + i] / unit_);
        }
        multiply(rows_of(weighted, 0, count).transposed(), &b.block(first, 0), part.data(), width_);
        sum += part.cast<double>();
      }
    });
  }

  // Makes the block an orthonormal basis of the image, whose Gram matrix is given.
  bool orthonormalize(const RowMatrix<double>& gram) {
    constexpr double noise = 1e-4;  // below, rounding in float would show
    const Block<double> basis = orthonormal_combinations(gram, width_, noise, problem_.run);
    if (basis.rows() < width_) return false;
    const RowMatrix<float> turn = basis.transpose().cast<float>();
    problem_.run.parallel_for(image_.block.rows(), 1024, [&](Index begin, Index end) {
      multiply(rows_of(image_.block, begin, end), turn.data(), &short_.block(begin, 0), width_);
    });
    return true;
  }

  // If r is the residual for B' B, a singular value lies within r / (2 sigma) of sigma.
  [[nodiscard]] bool has_converged(const SymmetricEigen<double>& ritz,
                                   const RowMatrix<double>& gram) const {
    const Block<double> turned = product(strided(gram), strided(ritz.vectors));
    double largest = 0;
    for (Index j = width_ - problem_.count; j < width_; ++j) {
      const double square = ritz.values[j];
      if (!(square > 0)) return false;
      const double residual = std::sqrt(
          std::max(0.0, ritz.vectors.col(j).dot(turned.col(j)) - square * square) / square);
      if (residual / 2 > problem_.tolerance * (1 - std::sqrt(square))) return false;
      largest = std::max(largest, residual);
    }
    problem_.run.report().residual = largest / std::sqrt(2.0);
    return true;
  }

  [[nodiscard]] Eigenpairs pairs_of(const SymmetricEigen<double>& ritz) const {
    const Index count = std::min<Index>(width_, problem_.count + problem_.spare);
    Eigenpairs pairs{.values = Eigen::VectorXd(count),
                     .vectors = allocate<double>(problem_.graph.size(), count),
                     .count = problem_.count,
                     .firm = problem_.count};
    for (const Side* side : {&short_, &long_}) {
      RowMatrix<float> turn = RowMatrix<float>::Zero(width_, width_);
      for (Index j = 0; j < count; ++j) {
        const double sigma = std::sqrt(std::max(ritz.values[width_ - 1 - j], 1e-12));
        pairs.values[j] = 1 - sigma;
        turn.col(j) =
            (ritz.vectors.col(width_ - 1 - j) / (side == &long_ ? sigma : 1)).cast<float>();
      }
      problem_.run.parallel_for(side->block.rows(), 256, [&](Index begin, Index end) {
        RowMatrix<float> part(end - begin, width_);
        multiply(rows_of(side->block, begin, end), turn.data(), part.data(), width_);
        pairs.vectors.middleRows(side->first + begin, end - begin) =
            part.leftCols(count).cast<double>() / std::sqrt(2 * unit_);
      });
    }
    return pairs;
  }

  const Eigenproblem& problem_;
  const Eigen::VectorXd& mass_;
  double unit_;  // of the mass, to keep floats in range
  Index width_;
  Side short_;
  Side long_;
  Side image_;  // B' B times the short side's block
};

/// The default for a regularised table: a few products usually do, and else `AutoSolver` takes
/// over.
template <class Void = void>
struct TableSolver {
  int rows;

  [[nodiscard]] Eigenpairs solve(const Eigenproblem& problem) const {
    constexpr int most_steps = 30;
    constexpr double finest_in_float = 5e-3;
    const Options& options = problem.run.options();
    const Index width = round_up(problem.count + problem.count / 8 + 4, 2 * lanes);
    if (options.solver == Solver::automatic && problem.tolerance >= finest_in_float &&
        4 * width < std::min(rows, problem.graph.size() - rows)) {
      if (auto pairs = TableIteration<Void>(problem, rows, width).solve(most_steps)) {
        return std::move(*pairs);
      }
    }
    return AutoSolver::solve(problem);
  }
};

}  // namespace spectral::detail
