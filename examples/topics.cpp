// From lines of text to topics, each with its top terms.
//
//   topics [FILE [K]]     a document on each line; without K, the count is chosen

#include <Eigen/SparseCore>
#include <cctype>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <spectral/spectral.hpp>

#include "support/check.hpp"

using namespace examples;

namespace {

struct Corpus {
  std::vector<std::string> terms;
  Eigen::SparseMatrix<float, Eigen::RowMajor> weights;  // a row for each document
};

// A word is a run of letters and digits. Bytes beyond ASCII count as letters, which suits UTF-8.
std::map<std::string, int> count_words(const std::string& line) {
  std::map<std::string, int> counts;
  std::string word;
  for (const unsigned char letter : line + ' ') {
    if (letter >= 128 || std::isalnum(letter) != 0) {
      word += static_cast<char>(std::tolower(letter));
    } else if (!word.empty()) {
      ++counts[std::exchange(word, {})];
    }
  }
  return counts;
}

// Tf-idf. A word of just one document, or of most, tells nothing and is left out.
Corpus weigh(const std::vector<std::string>& lines) {
  std::map<std::string, std::vector<std::pair<int, int>>> uses;  // documents and counts
  const auto documents = static_cast<int>(lines.size());
  for (int row = 0; row < documents; ++row) {
    for (const auto& [word, count] : count_words(lines[row])) uses[word].emplace_back(row, count);
  }
  Corpus corpus;
  std::vector<Eigen::Triplet<float>> entries;
  for (const auto& [word, list] : uses) {
    if (list.size() < 2 || 2 * list.size() > lines.size()) continue;
    const double rarity = 1 + std::log(documents / static_cast<double>(list.size()));
    for (const auto& [row, count] : list) {
      entries.emplace_back(row, static_cast<int>(corpus.terms.size()),
                           static_cast<float>((1 + std::log(count)) * rarity));
    }
    corpus.terms.push_back(word);
  }
  corpus.weights.resize(documents, std::ssize(corpus.terms));
  corpus.weights.setFromTriplets(entries.begin(), entries.end());
  return corpus;
}

// The terms with most weight in a topic's documents, each of which counts by its confidence.
void print_topic(const Corpus& corpus, const spectral::Result<float>& result, int topic) {
  std::vector<std::pair<float, std::string>> ranking;
  ranking.reserve(corpus.terms.size());
  for (const std::string& term : corpus.terms) ranking.emplace_back(0, term);
  for (int row = 0; row < corpus.weights.rows(); ++row) {
    if (result.labels[row] != topic) continue;
    for (decltype(corpus.weights)::InnerIterator entry(corpus.weights, row); entry; ++entry) {
      ranking[entry.col()].first += result.confidence[row] * entry.value();
    }
  }
  std::sort(ranking.rbegin(), ranking.rend());
  ranking.resize(std::min<std::size_t>(ranking.size(), 6));
  std::cout << "topic " << topic << ", " << result.report.sizes[topic] << " documents:";
  for (const auto& [weight, term] : ranking) std::cout << ' ' << term;
  std::cout << '\n';
}

// Sentences on three subjects in turn, and one that has only a stop word.
std::vector<std::string> sample_lines(std::vector<int>& truth) {
  const std::vector<std::vector<std::string>> subjects{
      {"flour", "oven", "butter", "dough", "salt", "bake", "onion", "pan", "sugar", "stir"},
      {"orbit", "comet", "star", "lens", "moon", "planet", "dust", "light", "probe", "crater"},
      {"goal", "match", "coach", "pass", "league", "score", "team", "kick", "pitch", "cup"},
      {"new", "good", "first", "long", "small", "early", "late", "best", "next", "old"}};
  std::mt19937 random(1);
  std::vector<std::string> lines;
  for (int row = 0; row < 600; ++row) {
    truth.push_back(row % 3);
    std::string line = "The";
    for (int word = 0; word < 8; ++word)
      line += ' ' + subjects[word < 5 ? row % 3 : 3][random() % 10];
    lines.push_back(line + '.');
  }
  lines.emplace_back("The...");
  truth.push_back(0);
  return lines;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<int> truth;
  std::vector<std::string> lines;
  if (argc > 1) {
    std::ifstream file(argv[1]);
    expect(file.is_open(), std::string(argv[1]) + " can be read");
    for (std::string line; std::getline(file, line);) lines.push_back(line);
  } else {
    lines = sample_lines(truth);
  }

  const Corpus corpus = weigh(lines);
  const spectral::SpectralClustering pipeline;
  const auto documents = spectral::cosine(corpus.weights);
  const auto result = argc > 2 ? pipeline.fit(documents, std::stoi(argv[2]))
                               : pipeline.fit(documents, spectral::AutoK{1, 50});

  for (int topic = 0; topic < result.clusters; ++topic) print_topic(corpus, result, topic);
  for (const std::string& note : result.report.notes) std::cout << note << '\n';
  if (argc == 1) {
    expect(agreement(result.labels, truth) > 0.95, "the three subjects are found");
    expect(result.confidence.back() == 0, "a document of stop words is a stray");
  }
} catch (const std::exception& error) {
  return failure(error);
}
