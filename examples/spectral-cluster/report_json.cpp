#include <nlohmann/json.hpp>

#include "outputs.hpp"

namespace examples {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace

std::string report_json(const Outcome& outcome) {
  const spectral::Report& report = outcome.report;
  Json json;
  json["input"] = outcome.name;
  json["points"] = outcome.points;
  json["representatives"] = outcome.representatives > 0 ? Json(outcome.representatives) : Json();
  json["clusters"] = outcome.clusters;
  json["sizes"] = report.sizes;
  json["kernel"] = report.kernel;
  json["graph"] = report.graph;
  json["laplacian"] = report.laplacian;
  json["clusterer"] = report.clusterer;
  json["neighbors"] = or_null(report.neighbors);
  json["sigma"] = or_null(report.sigma);
  json["radius"] = or_null(report.radius);
  json["regularization"] = or_null(report.regularization);
  json["duplicates"] = report.duplicates;
  json["dimension"] = report.dimension;
  json["edges"] = report.edges;
  json["components"] = report.components;
  json["strays"] = report.strays;
  json["search"] = name(report.search);
  json["recall"] = report.recall;
  json["solver"] = name(report.solver);
  json["iterations"] = report.iterations;
  json["residual"] = report.residual;
  json["eigenvalues"] = outcome.eigenvalues;
  json["next_eigenvalue"] = report.next_eigenvalue;
  json["gap"] = report.gap;
  json["ncut"] = report.ncut;
  json["modularity"] = report.modularity;
  json["conductance"] = report.conductance;
  json["candidates"] = Json::array();
  for (const auto& [clusters, score] : report.candidates) {
    json["candidates"].push_back({{"clusters", clusters}, {"score", score}});
  }
  json["seconds"] = {{"search", report.seconds.search},
                     {"graph", report.seconds.graph},
                     {"solve", report.seconds.solve},
                     {"label", report.seconds.label},
                     {"total", report.seconds.total()}};
  json["notes"] = report.notes;
  json["input_notes"] = outcome.input_notes;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace examples
