#pragma once

#include "spectral/eigen/block.hpp"
#include "spectral/eigen/hierarchy.hpp"

namespace spectral::detail {

/// A symmetric multigrid cycle that approximates (P + shift)^-1 on a block.
template <class Real>
class Multigrid {
 public:
  using Block = RowMatrix<Real>;

  Multigrid(const Hierarchy& levels, Index width, Run& run)
      : levels_(levels), width_(width), run_(run), work_(levels.depth() + 1) {
    for (Index l = 0; l <= levels.depth(); ++l) {
      const Index rows = levels.level(l).size();
      work_[l].guess = allocate<Real>(rows, width);
      if (l == 0) continue;
      work_[l].rhs = allocate<Real>(rows, width);
      work_[l].solution = allocate<Real>(rows, width);
      if (visited_twice(l)) work_[l].second = allocate<Real>(rows, width);
    }
  }

  void solve(Index l, double shift, const Block& rhs, Block& solution) {
    shift_ = shift;
    cycle(l, rhs, solution);
  }

 private:
  static constexpr double damping = 0.75;  // Jacobi's; any value below 1 converges

  struct Work {
    Block guess, rhs, solution, second;
  };

  // Plain aggregation loses accuracy with every level unless cheap levels are visited twice.
  [[nodiscard]] bool visited_twice(Index l) const {
    const auto cost = [&](Index at) {
      return levels_.level(at).graph().entries() + 4 * Index{levels_.level(at).size()};
    };
    return 3 * cost(l) <= cost(l - 1);
  }

  void cycle(Index l, const Block& rhs, Block& solution) {
    const Operator& op = levels_.level(l);
    Block& guess = work_[l].guess;
    const auto gain_at = [&](Index i) {
      return static_cast<Real>(damping / (op.diagonal(i) + shift_));
    };
    for_rows(guess, run_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for_columns(width_, [gain = gain_at(i), x = &guess(i, 0), b = &rhs(i, 0)](Index c) {
          x[c] = gain * b[c];
        });
      }
    });
    if (l < levels_.depth()) {
      residual(op, rhs, guess, solution);
      correct(l, solution, guess);
    }
    apply(op, guess, solution, run_, [&](Index i, Real* out) {
      for_columns(width_, [out, shift = static_cast<Real>(shift_), gain = gain_at(i),
                           x = &guess(i, 0), b = &rhs(i, 0)](Index c) {
        out[c] = x[c] + gain * (b[c] - out[c] - shift * x[c]);
      });
    });
  }

  void residual(const Operator& op, const Block& rhs, const Block& guess, Block& result) {
    apply(op, guess, result, run_, [&](Index i, Real* out) {
      for_columns(width_, [out, shift = static_cast<Real>(shift_), x = &guess(i, 0),
                           b = &rhs(i, 0)](Index c) { out[c] = b[c] - out[c] - shift * x[c]; });
    });
  }

  // Adds to `guess` the coarse level's answer to the residual `left`.
  void correct(Index l, const Block& left, Block& guess) {
    const Operator& fine = levels_.level(l);
    const Operator& coarse = levels_.level(l + 1);
    Work& work = work_[l + 1];
    run_.parallel_for(coarse.size(), grain_for(2 * width_), [&](Index begin, Index end) {
      std::fill_n(&work.rhs(begin, 0), (end - begin) * width_, Real{0});
      for (Index parent = begin; parent < end; ++parent) {
        for (const int child : levels_.children(l)[parent]) {
          const auto share = static_cast<Real>(fine.mass(child) / coarse.mass(parent));
          for_columns(width_, [share, sum = &work.rhs(parent, 0), r = &left(child, 0)](Index c) {
            sum[c] += share * r[c];
          });
        }
      }
    });
    cycle(l + 1, work.rhs, work.solution);
    const bool twice = visited_twice(l + 1);
    if (twice) {
      residual(coarse, work.rhs, work.solution, work.second);
      cycle(l + 1, work.second, work.rhs);
      work.solution += work.rhs;
    }
    // Steps between aggregates overstate the energy, so the correction falls short. After two
    // visits it never overshoots, and any factor below 2 keeps the cycle positive definite.
    const auto stretch = static_cast<Real>(twice ? 1.6 : 1);
    for_rows(guess, run_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for_columns(width_,
                    [stretch, x = &guess(i, 0), e = &work.solution(levels_.parents(l)[i], 0)](
                        Index c) { x[c] += stretch * e[c]; });
      }
    });
  }

  const Hierarchy& levels_;
  Index width_;
  Run& run_;
  Array<Work> work_;
  double shift_ = 0;
};

}  // namespace spectral::detail
