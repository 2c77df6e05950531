#pragma once

#include "spectral/eigen/block.hpp"
#include "spectral/eigen/hierarchy.hpp"

namespace spectral::detail {

/// A symmetric multigrid cycle that approximates (P + shift)^-1 on a block of one level.
template <class Real>
class Multigrid {
 public:
  using Block = Vectors<Real>;

  Multigrid(const Hierarchy& levels, Index finest, Index width, Run& run)
      : levels_(levels),
        finest_(finest),
        width_(width <= 2 * panel_width ? width : panel_width),
        run_(run),
        work_(levels.depth() + 1) {
    for (Index l = finest; l <= levels.depth(); ++l) {
      const Index rows = levels.level(l).size();
      work_[l].guess = Block(rows, width_);
      if (l == finest && width_ == width) continue;
      work_[l].rhs = Block(rows, width_);
      work_[l].solution = Block(rows, width_);
      if (l > finest && visited_twice(l)) work_[l].second = Block(rows, width_);
    }
  }

  void solve(double shift, const Block& rhs, Block& solution) {
    shift_ = shift;
    if (rhs.cols() == width_) return cycle(finest_, rhs, solution);
    // A wide block goes through in panels, which take less memory. The last may overlap.
    Work& panel = work_[finest_];
    for (Index next = 0; next < rhs.cols(); next += width_) {
      const Index first = std::min(next, rhs.cols() - width_);
      for_rows(panel.rhs, run_, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) std::copy_n(&rhs(i, first), width_, &panel.rhs(i, 0));
      });
      cycle(finest_, panel.rhs, panel.solution);
      for_rows(panel.rhs, run_, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
          std::copy_n(&panel.solution(i, 0), width_, &solution(i, first));
        }
      });
    }
  }

 private:
  static constexpr double damping = 0.75;  // Jacobi's; any value below 1 converges
  // Steps between aggregates overstate the energy, so a correction falls short. After two visits
  // it never overshoots, and any factor below 2 keeps the cycle positive definite.
  static constexpr double overcorrection = 1.6;
  static constexpr Index panel_width = 32;  // enough columns to pay for reading the graph
  static constexpr Index vertex_cost = 4;   // of the passes over a vertex, in edges
  static constexpr Index cheap_level = 3;   // times less work, so that two visits still shrink it

  struct Work {
    Block guess, rhs, solution, second;
  };

  // Plain aggregation loses accuracy with every level unless cheap levels are visited twice.
  [[nodiscard]] bool visited_twice(Index l) const {
    const auto cost = [&](Index at) {
      return levels_.level(at).graph().entries() + vertex_cost * levels_.level(at).size();
    };
    return cheap_level * cost(l) <= cost(l - 1);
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
          add_scaled(&work.rhs(parent, 0), share, &left(child, 0), width_);
        }
      }
    });
    cycle(l + 1, work.rhs, work.solution);
    const bool twice = visited_twice(l + 1);
    if (twice) {
      residual(coarse, work.rhs, work.solution, work.second);
      cycle(l + 1, work.second, work.rhs);
      for_rows(work.rhs, run_, [&](Index begin, Index end) {
        add_scaled(&work.solution(begin, 0), Real{1}, &work.rhs(begin, 0), (end - begin) * width_);
      });
    }
    const auto stretch = static_cast<Real>(twice ? overcorrection : 1);
    for_rows(guess, run_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        add_scaled(&guess(i, 0), stretch, &work.solution(levels_.parents(l)[i], 0), width_);
      }
    });
  }

  const Hierarchy& levels_;
  Index finest_;
  Index width_;
  Run& run_;
  Array<Work> work_;
  double shift_ = 0;
};

}  // namespace spectral::detail
