#include "logs/signature_index.h"

#include <unordered_map>

namespace underpin {
namespace {

/// Gives each text a number, in the order in which they first come.
class Numbering {
 public:
  std::uint32_t of(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
    if (is_new) {
      texts_.push_back(text);
    }
    return entry->second;
  }

  const std::vector<std::string_view>& texts() const { return texts_; }

 private:
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::vector<std::string_view> texts_;
};

}  // namespace

SignatureIndex::SignatureIndex(const Signatures& signatures) {
  Numbering expressions;
  Numbering anchors;
  std::uint32_t rank = 0;
  for (const Signature& signature : signatures) {
    for (const Signature::Form& form : signature.forms) {
      if (signature.role == Signature::Role::hedge) {
        hedges_.push_back(&form.pattern);
        continue;
      }
      const std::uint32_t wording = expressions.of(form.pattern.expression());
      if (wording == wordings_.size()) {
        wordings_.push_back({&form.pattern});
        for (const std::string& text : form.anchors) {
          const std::uint32_t anchor = anchors.of(text);
          owners_.resize(anchors.texts().size());
          owners_[anchor].push_back(wording);
        }
      }
      wordings_[wording].uses.push_back({&signature, rank++});
    }
  }
  prefilter_ = Prefilter(anchors.texts());
}

PageSurvey SignatureIndex::survey(const LogPage& page) const {
  // A hit sends some patterns over a thousand bytes, and trigrams cost a third of that per byte.
  constexpr std::size_t bytes_worth_a_hit = 4096;
  PageSurvey survey{prefilter_.find(page.text, page.own_begin(), page.own_end())};
  if (survey.hits.size() * bytes_worth_a_hit >= page.text.size()) {
    survey.trigrams.emplace(page.text);
  }
  return survey;
}

}  // namespace underpin
