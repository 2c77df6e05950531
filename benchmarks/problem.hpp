#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

namespace benchmark {

template <class T, int Order = Eigen::RowMajor>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>;

/// A folder of raw arrays, written by problem.py.
class Problem {
 public:
  explicit Problem(std::filesystem::path folder)
      : folder_(std::move(folder)),
        index_(nlohmann::json::parse(std::ifstream(folder_ / "index.json"))) {}

  /// An array converted to T. A one-dimensional array is a column.
  template <class T, int Order = Eigen::RowMajor>
  Matrix<T, Order> read(const std::string& name) const {
    const auto& type = index_.at(name).at("type");
    if (type == "float32") return stored<float>(name).cast<T>();
    if (type == "float64") return stored<double>(name).cast<T>();
    if (type == "int32") return stored<std::int32_t>(name).cast<T>();
    return stored<std::int64_t>(name).cast<T>();
  }

  /// The sparse matrix of problem.py's `sparse_arrays`.
  template <class T, int Order = Eigen::RowMajor>
  Eigen::SparseMatrix<T, Order> read_sparse() const {
    const auto shape = read<int>("shape");
    const auto offsets = read<int>("offsets");
    const auto columns = read<int>("columns");
    const auto weights = read<T>("weights");
    return Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>>(
        shape(0), shape(1), weights.size(), offsets.data(), columns.data(), weights.data());
  }

  bool has(const std::string& name) const { return index_.contains(name); }

  /// "float32" if the input is stored so, else "float64".
  std::string scalar() const {
    for (const auto& array : index_) {
      if (array.at("type") == "float32") return "float32";
    }
    return "float64";
  }

 private:
  template <class T>
  Matrix<T> stored(const std::string& name) const {
    const auto& shape = index_.at(name).at("shape");
    Matrix<T> array(shape[0].get<int>(), shape.size() > 1 ? shape[1].get<int>() : 1);
    std::ifstream file(folder_ / name, std::ios::binary);
    file.exceptions(std::ios::failbit);
    file.read(reinterpret_cast<char*>(array.data()), array.size() * std::streamsize{sizeof(T)});
    return array;
  }

  std::filesystem::path folder_;
  nlohmann::json index_;
};

}  // namespace benchmark
