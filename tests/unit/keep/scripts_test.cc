#include "keep/scripts.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "system/process.h"

namespace underpin {
namespace {

RC_GTEST_PROP(KeptScripts, DoWhatTheLayersDoAndTakeItOffAgain, ()) {
  using Mode = Exposure::Mode;
  const auto piece = rc::gen::element<std::string>("'", "\"", "\\", "$(x)", "`x`", "*", " ", "#",
                                                   "[", "库", "a", "\n");
  const std::string text = "/" + join(*rc::gen::container<Strings>(piece), "") + "z";
  const Changes changes{{{"FIRST", Mode::prepend, text},
                         {"LAST", Mode::append, text},
                         {"WORDS", Mode::add_word, text},
                         {"SINGLE", Mode::set, text},
                         {"GONE", Mode::unset, ""}}};
  const Strings names = {"FIRST", "LAST", "WORDS", "SINGLE", "GONE"};
  Environment user;
  for (const std::string& name : names) {
    if (*rc::gen::arbitrary<bool>()) {
      user.set(name, "/own");
    }
  }
  const TemporaryFolder folder(fs::temp_directory_path());
  write_file(folder.path() / "off", deactivation_script(changes, "key"));
  write_file(folder.path() / "on", activation_script(changes, "key", folder.path() / "off"));

  const auto shown_after = [&](const std::string& steps, const Environment& start) {
    std::string script = steps + "; printf '%s|'";
    for (const std::string& name : names) {
      script += format(" \"${{{}-unset}}\"", name);
    }
    return capture({{"/bin/sh", "-euc", script}, start, folder.path()}).output;
  };
  RC_ASSERT(contains_text(shown_after(". ./on", user), text));
  RC_ASSERT(shown_after(". ./on; . ./on", user) == shown_after(":", with_changes(user, changes)));
  RC_ASSERT(shown_after(". ./on; . ./off; . ./off", user) == shown_after(":", user));
}

}  // namespace
}  // namespace underpin
