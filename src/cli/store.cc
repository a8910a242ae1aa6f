#include "report/store.h"

#include "cli/commands.h"
#include "report/findings.h"

namespace underpin {
namespace {

class StoreCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "store",
        .summary = "List what the cache holds for repairs and pins, or remove what nothing uses",
        .examples = {"underpin store", "underpin store --clean"},
        .options = {
            {"--clean", "Remove the entries that no project uses", &clean_},
            {"--forget-missing", "With --clean, treat projects that cannot be found as deleted",
             &forget_missing_}}};
  }

  int run(const Context& context) override {
    if (forget_missing_ && !clean_) {
      throw Error("--forget-missing can only be used with --clean");
    }
    const Console console(Stream::output, context.environment);
    const StoreListing listing =
        clean_ ? clean_store(forget_missing_ ? MissingProjects::forget : MissingProjects::keep,
                             context.environment,
                             Console(Stream::error, context.environment).progress())
               : list_store(context.environment);
    if (context.json) {
      print_json({}, store_json(listing));
    } else if (clean_) {
      print_store_cleaning(console, listing);
    } else {
      print_store(console, listing);
    }
    return exit_ok;
  }

 private:
  bool clean_ = false;
  bool forget_missing_ = false;
};

}  // namespace

std::unique_ptr<Command> make_store_command() { return std::make_unique<StoreCommand>(); }

}  // namespace underpin
