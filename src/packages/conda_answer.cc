#include "packages/conda_answer.h"

#include "base/json.h"

namespace underpin {
namespace {

constexpr int conda_answer_format = 1;

Json package_json(const Package& package) {
  return Json::object({{"name", package.name},
                       {"version", package.version},
                       {"file", package.file_name},
                       {"sha256", package.sha256},
                       {"size", package.size}});
}

}  // namespace

std::optional<CondaAnswer> CondaAnswer::parse(std::string_view text) {
  const Json json = Json::parse(text).value_or(Json());
  if (json["format"].integer() != conda_answer_format || json["closure"].items().empty()) {
    return std::nullopt;
  }
  CondaAnswer answer{.folder = json["folder"].text(),
                     .file_name = json["file"].text(),
                     .is_from_mirror = json["mirror"].is_true()};
  for (const Json& record : json["closure"].items()) {
    const Package package{
        Origin::conda_forge,      record["name"].text(),
        record["version"].text(), record["file"].text(),
        record["sha256"].text(),  static_cast<std::uint64_t>(record["size"].integer())};
    if (!std::ranges::all_of(Strings{package.name, package.version, package.file_name},
                             is_plain_name)) {
      return std::nullopt;
    }
    answer.closure.push_back(package);
  }
  return answer;
}

std::string CondaAnswer::serialise() const {
  return Json::object({{"format", conda_answer_format},
                       {"closure", Json::array(closure, package_json)},
                       {"folder", folder.native()},
                       {"file", file_name},
                       {"mirror", is_from_mirror}})
      .dump();
}

}  // namespace underpin
