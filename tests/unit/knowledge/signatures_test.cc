#include "knowledge/signatures.h"

#include <gmock/gmock.h>

#include <set>

#include "base/anchors.h"
#include "knowledge/causes.h"
#include "support/logs.h"

namespace underpin {
namespace {

/// An example marks its subject as {{this}}.
struct Example {
  explicit Example(const std::string& marked) : log(marked) {
    const std::size_t close = marked.find("}}");
    if (const std::size_t open = marked.rfind("{{", close); close != std::string::npos) {
      subject = marked.substr(open + 2, close - open - 2);
      log = marked.substr(0, open) + subject + marked.substr(close + 2);
    }
  }

  std::string log;
  std::string subject;
};

LogPage page_of(const std::string& log) {
  FlatLog flat;
  flat.append(0, log);
  LogPage page;
  flat.close(page);
  return page;
}

std::string flattened(const std::string& log) { return page_of(log).text; }

std::vector<Mark> marks_on(const LogPage& page) {
  static const SignatureIndex index(test_signatures());
  const PageSurvey survey = index.survey(page);
  std::vector<std::vector<OrderedSighting>> found;
  for (std::size_t share = 0; share < Matcher::shares; ++share) {
    found.push_back(Matcher(index, share).find(page, survey));
  }
  return MarkMaker(index).settle(page, survey, found);
}

void expect_read_as(const Signature& signature, const Example& example) {
  const LogPage page = page_of(example.log);
  const std::vector<Mark> marks = marks_on(page);
  if (signature.role == Signature::Role::hedge) {
    EXPECT_TRUE(std::ranges::any_of(marks, &Mark::is_hedged)) << example.log;
    return;
  }
  const auto mark = std::ranges::find(marks, &signature, &Mark::signature);
  if (mark == marks.end()) {
    ADD_FAILURE() << signature.traits.source << " is not found in: " << example.log << " | but "
                  << (marks.empty() ? "nothing" : marks.front().signature->traits.source);
  } else if (signature.subject.empty()) {
    EXPECT_EQ(details_of(*mark, page.text).at("subject"), example.subject)
        << signature.traits.source << ": " << example.log;
  }
}

TEST(Signatures, EachExampleAndTextIsReadAsItsSignature) {
  for (const Signature& signature : test_signatures()) {
    for (const std::string& example : signature.examples) {
      expect_read_as(signature, Example(example));
    }
    for (const std::string& text : signature.near ? Strings() : signature.texts) {
      expect_read_as(signature, Example(text));
    }
  }
}

TEST(Signatures, EachPatternHasAnExample) {
  for (const Signature& signature : test_signatures()) {
    for (const Signature::Form& form : signature.forms) {
      const auto is_example = [&](const std::string& example) {
        return form.pattern->found_in(flattened(Example(example).log));
      };
      EXPECT_TRUE(std::ranges::any_of(signature.examples, is_example) ||
                  std::ranges::any_of(signature.texts, is_example))
          << signature.traits.source << ": " << form.pattern->expression().substr(0, 80);
    }
  }
}

/// Speed rests on this: each hit of an anchor runs a pattern.
TEST(Signatures, HaveNoAnchorInTheChatterOfAGoodBuild) {
  std::string chatter = flattened(
      "[12/900] Building CXX object src/error/CMakeFiles/memory.dir/cuda_device.cc.o\n"
      "[ 40%] Linking CXX shared library libruntime.so\n[ 40%] Built target runtime\n"
      "/usr/bin/c++ -I/src/error -isystem /opt/cuda/include/ -Wall -Werror -fPIC -c /src/a.cc\n"
      "a.h:1:7: warning: unused variable 'error' [-Wunused-variable]\n"
      "a.h:2:3: note: in instantiation of 'void error::memory<T>::run() [with T = float]'\n"
      "a.h:3:9: warning: missing initializer for member 'version'\n"
      "-- Looking for error_memory.h - not found\n-- Installing: /opt/include/error/device.h\n");
  std::ranges::transform(chatter, chatter.begin(), fold_byte);
  for (const Signature& signature : test_signatures()) {
    for (const Signature::Form& form : signature.forms) {
      for (const std::string& anchor : form.anchors) {
        EXPECT_TRUE(signature.role == Signature::Role::hedge || !contains_text(chatter, anchor))
            << signature.traits.source << ": " << anchor;
      }
    }
  }
}

TEST(Signatures, EveryCauseHasOne) {
  for (const auto& [cause, code] : cause_codes.entries) {
    if (manual_of(cause).group == "Auditing pins") {
      continue;  // no log shows these
    }
    EXPECT_GT(std::ranges::count_if(test_signatures(),
                                    [&, wanted = cause](const Signature& one) {
                                      return one.role == Signature::Role::cause &&
                                             one.cause == wanted;
                                    }),
              0)
        << code;
  }
}

TEST(Signatures, ExplainOnlyWhatExists) {
  std::set<std::string> names;
  for (const Signature& signature : test_signatures()) {
    names.insert(signature.traits.name);
  }
  for (const Signature& signature : test_signatures()) {
    for (const std::string& name : signature.traits.explains) {
      EXPECT_TRUE(names.contains(name) || cause_codes.parse(name))
          << signature.traits.source << ": " << name;
    }
  }
}

TEST(Manual, HasEachCauseInItsPlaceWithARemedy) {
  ASSERT_EQ(cause_manuals().size(), cause_codes.entries.size());
  for (const auto& [cause, code] : cause_codes.entries) {
    EXPECT_EQ(manual_of(cause).cause, cause) << code;
    EXPECT_FALSE(manual_of(cause).guidance.remedies.empty()) << code;
    EXPECT_EQ(manual_of(cause).cautions().empty(), cause == Cause::undetermined) << code;
  }
}

/// Of the manual and of the signatures.
std::vector<AdviceRule> all_advice(std::vector<AdviceRule> Guidance::* kind) {
  std::vector<AdviceRule> all;
  for (const CauseManual& manual : cause_manuals()) {
    std::ranges::copy(manual.guidance.*kind, std::back_inserter(all));
  }
  for (const Signature& signature : test_signatures()) {
    std::ranges::copy(signature.traits.guidance.*kind, std::back_inserter(all));
  }
  return all;
}

TEST(Manual, HasOnlyValidConditions) {
  for (const auto kind : {&Guidance::remedies, &Guidance::avoid}) {
    for (const AdviceRule& advice : all_advice(kind)) {
      EXPECT_NO_THROW(advice.when->found_in("")) << advice.text;
      EXPECT_NO_THROW(advice.unless->found_in("")) << advice.text;
    }
  }
}

TEST(Manual, NeverGivesTheAdviceThatItWarnsAgainst) {
  const Pattern harmful(
      "ln -s|KMP_DUPLICATE_LIB_OK|allow-unsupported-compiler|curl -k|SSL_NO_VERIFY|trusted-host|"
      "sudo pip|break-system-packages|777|:\\$LD_LIBRARY_PATH");
  for (const AdviceRule& advice : all_advice(&Guidance::remedies)) {
    EXPECT_FALSE(harmful.found_in(advice.text + ' ' + advice.command)) << advice.text;
  }
}

}  // namespace
}  // namespace underpin
