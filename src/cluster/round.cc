#include "cluster/round.h"

namespace underpin {

Round::Round(const Strings& nodes, std::string tag, Receiver receive)
    : tag_(std::move(tag)), receive_(std::move(receive)) {
  for (const std::string& node : nodes) {
    pending_[node];
  }
}

void Round::hear(const std::string& node, std::string_view line) {
  constexpr std::size_t longest_quote = 200;
  const auto found = pending_.find(node);
  if (found == pending_.end()) {
    return;
  }
  Pending& pending = found->second;
  const MessageReader::Progress progress = pending.reader.take(line, tag_);
  if (progress == MessageReader::Progress::whole && receive_(node, pending.reader.message())) {
    pending_.erase(found);
  } else if (progress == MessageReader::Progress::foreign) {
    // A banner comes first, and the reason for a failure last. ssh and scp end with a farewell.
    const bool is_farewell =
        contains_text(line, "Connection closed") || contains_text(line, "lost connection");
    if (!trim(line).empty() && (!is_farewell || pending.other_output.empty())) {
      pending.other_output = trim(line).substr(0, longest_quote);
    }
  } else if (progress != MessageReader::Progress::partial) {
    pending.is_corrupt = true;
  }
}

void Round::lose(const std::string& node, const Silence& why) {
  if (const auto found = pending_.find(node); found != pending_.end() && !found->second.loss) {
    found->second.loss = why;
  }
}

Strings Round::awaited() const {
  Strings nodes;
  for (const auto& [node, pending] : pending_) {
    if (!pending.loss) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

std::map<std::string, Silence> Round::silences() const {
  std::map<std::string, Silence> all;
  for (const auto& [node, pending] : pending_) {
    Silence why =
        pending.loss.value_or(Silence{Silence::Kind::garbled, "it ended without an answer"});
    if (pending.is_corrupt) {
      why = {Silence::Kind::garbled, "its answer was damaged in transfer"};
    } else if (!pending.other_output.empty()) {
      why.detail += ": " + pending.other_output;
    }
    // Without its name, the same fault reads the same on every node.
    why.detail = replace_all(why.detail, format(" {} ", node), " NODE ");
    all.emplace(node, std::move(why));
  }
  return all;
}

}  // namespace underpin
