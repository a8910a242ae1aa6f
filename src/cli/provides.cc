#include "cli/commands.h"
#include "report/findings.h"
#include "report/provision.h"
#include "system/project_code.h"

namespace underpin {
namespace {

class ProvidesCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "provides",
        .summary =
            "Show which project, copies and packages have a library, header, program or module",
        .examples = {"underpin provides libcudart.so.11.0",
                     "underpin provides libmpi.so.12 --for build/solver",
                     "underpin provides gflags/gflags.h", "underpin provides GLIBCXX_3.4.30"},
        .options = {
            {"NAME",
             "A soname, header, program, pkg-config or CMake package, module or version tag",
             &names_},
            {"--for", "The program or library that needs it", &user_, "FILE"},
            {"--kind",
             "Read NAME as library, link-library, header, program, pkg-config, cmake-package, "
             "python-module or version-tag",
             &kind_, "KIND"},
            {"--offline", "Use only built-in facts and the cache", &offline_},
            {"--refresh", "Ask the package sources again", &refresh_},
            {"-a,--all",
             "List every copy and package, including those that only have the same name", &all_}}};
  }

  int run(const Context& context) override {
    if (names_.size() != 1) {
      throw Error("give one name; for example, `underpin provides libz.so.1`");
    }
    forbid_project_code(context.environment, {user_});
    const Console messages(Stream::error, context.environment);
    const ProvidesAnswer answer = ask_provides({names_.front(), kind_, user_, freshness()},
                                               context.environment, messages.progress());
    if (context.json) {
      print_json({}, provision_json(answer));
    } else {
      print_provision(Console(Stream::output, context.environment), answer, all_);
    }
    return answer.is_empty() ? exit_failure_found : exit_ok;
  }

 private:
  Freshness freshness() const {
    if (offline_ && refresh_) {
      throw Error("--refresh needs the network, so it cannot be used with --offline");
    }
    if (offline_) {
      return Freshness::any;
    }
    return refresh_ ? Freshness::current : Freshness::recent;
  }

  Strings names_;
  std::string user_;
  std::string kind_;
  bool offline_ = false;
  bool refresh_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_provides_command() { return std::make_unique<ProvidesCommand>(); }

}  // namespace underpin
