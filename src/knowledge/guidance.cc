#include "knowledge/guidance.h"

#include "base/platform.h"

namespace underpin {

std::string with_host_packages(std::string_view advice) {
  return replace_all(advice, "_linux-64",
                     host_processor == "aarch64" ? "_linux-aarch64" : "_linux-64");
}

Guidance read_guidance(const TomlTable& table, const ConditionReader& condition) {
  const auto advice_at = [&](std::string_view key) {
    std::vector<AdviceRule> all;
    for (const TomlTable& entry : table.tables(key)) {
      entry.allow_only({"text", "command", "root", "when", "unless"});
      all.push_back({with_host_packages(entry.text("text")), entry.text_or("command", ""),
                     entry.flag("root"), condition(entry, "when"), condition(entry, "unless")});
    }
    return all;
  };
  return {advice_at("remedies"), advice_at("avoid")};
}

}  // namespace underpin
