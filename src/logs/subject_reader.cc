#include "logs/subject_reader.h"

namespace underpin {

void SubjectReader::turn_to(const LogPage& page, const PageSurvey& survey) {
  patterns_.turn_to(page, survey);
  text_ = page.text;
}

std::string SubjectReader::subject_of(const Sighting& sighting) {
  const std::string& form = sighting.signature->subject;
  if (form.empty()) {
    return patterns_.group(sighting, "subject");
  }
  if (!contains(form, '{')) {
    return form;
  }
  std::optional<std::string> subject = fill_in(form, patterns_.own_groups(sighting));
  if (!subject && patterns_.may_have_more_groups(*sighting.signature)) {
    subject = fill_in(form, details_of(sighting, text_));
  }
  return subject.value_or("");
}

bool SubjectReader::may_have(const Sighting& sighting, std::string_view subject) {
  const Signature& signature = *sighting.signature;
  return !signature.subject.empty() ||
         contains_text(text_.substr(sighting.begin, sighting.end - sighting.begin), subject) ||
         patterns_.may_give_nearby(signature, "subject");
}

}  // namespace underpin
