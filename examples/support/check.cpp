#include "support/check.hpp"

#include <cstdlib>
#include <iostream>
#include <map>
#include <stdexcept>
#include <utility>

namespace examples {
namespace {

double pairs(double count) { return count * (count - 1) / 2; }

template <class Key>
double pairs_within(const std::map<Key, double>& sizes) {
  double sum = 0;
  for (const auto& group : sizes) sum += pairs(group.second);
  return sum;
}

}  // namespace

double agreement(std::span<const int> labels, std::span<const int> truth) {
  expect(labels.size() == truth.size(), "there is a label for every point");
  std::map<int, double> found;
  std::map<int, double> wanted;
  std::map<std::pair<int, int>, double> both;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    ++found[labels[i]];
    ++wanted[truth[i]];
    ++both[{labels[i], truth[i]}];
  }
  if (both.size() == found.size() && both.size() == wanted.size()) return 1;

  const double best = (pairs_within(found) + pairs_within(wanted)) / 2;
  const double chance =
      pairs_within(found) * pairs_within(wanted) / pairs(static_cast<double>(labels.size()));
  return (pairs_within(both) - chance) / (best - chance);
}

void expect(bool holds, const std::string& claim) {
  if (!holds) throw std::runtime_error("expected that " + claim);
}

int failure(const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return EXIT_FAILURE;
}

}  // namespace examples
