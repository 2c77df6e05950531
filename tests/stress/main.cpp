// Throws generated problems at all policies and solvers, and compares with dense oracles.
// A problem depends only on the seed and its number, so any one can be run again alone.

#include <iostream>
#include <map>

#include "large.hpp"

namespace spectral::test {
namespace {

constexpr auto usage =
    "usage: spectral-stress [--problems N] [--seed S] [--first I] [--large 1] [--verbose 1]\n"
    "--large draws problems of 2,000 to 50,000 points, which take a second or so each.\n"
    "--verbose names each problem before it runs, which finds a crash or a hang.\n";

struct Tally {
  int failed = 0;
  int gave_up = 0;
};

Trial draw_small_trial(Rng rng) {
  const Problem problem = draw_problem(rng);
  const Solver solver = problem.options.solver;
  return {problem.description(), [=] { judge(problem); },
          solver != Solver::automatic && solver != Solver::dense};
}

void run_problem(std::uint64_t seed, std::uint64_t number, bool large, bool verbose, Tally& tally) {
  const Trial trial = (large ? draw_large_trial : draw_small_trial)(Rng(seed, number));
  const auto print = [&](std::string_view verdict, std::string_view reason) {
    std::cout << verdict << " --seed " << seed << " --first " << number << " --problems 1"
              << (large ? " --large 1 | " : " | ") << trial.description << " | " << reason << '\n'
              << std::flush;
  };
  if (verbose) print("running", "");
  try {
    trial.judge();
  } catch (const ConvergenceError& error) {
    // A method that the caller forces on a problem may say that it cannot solve it.
    ++(trial.solver_is_forced ? tally.gave_up : tally.failed);
    print(trial.solver_is_forced ? "gave up" : "FAILED", error.what());
  } catch (const std::exception& error) {
    ++tally.failed;
    print("FAILED", error.what());
  }
}

int run_problems(const std::vector<std::string>& arguments) {
  std::map<std::string, std::uint64_t> flags{
      {"--problems", 20'000}, {"--seed", 0}, {"--first", 0}, {"--large", 0}, {"--verbose", 0}};
  for (std::size_t at = 0; at < arguments.size(); at += 2) {
    flags.at(arguments[at]) = std::stoull(arguments.at(at + 1));
  }
  Tally tally;
  for (std::uint64_t i = 0; i < flags["--problems"]; ++i) {
    run_problem(flags["--seed"], flags["--first"] + i, flags["--large"] != 0,
                flags["--verbose"] != 0, tally);
  }
  std::cout << flags["--problems"] << " problems: " << tally.failed
            << " failed, and a forced solver gave up on " << tally.gave_up << '\n';
  return tally.failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace spectral::test

int main(int argc, char** argv) {
  try {
    return spectral::test::run_problems({argv + 1, argv + argc});
  } catch (const std::exception&) {
    std::cerr << spectral::test::usage;
    return 2;
  }
}
