#include "audit/pin_commands.h"

#include <cctype>

#include "base/pattern.h"
#include "base/url.h"

namespace underpin {
namespace {

/// The keywords whose values matter. Others are not expanded, since their branches would multiply.
bool is_read_keyword(std::string_view text) {
  static const std::vector<std::string_view> keywords = words(
      "NAME VER VERSION URL URL_HASH URL_MD5 MD5 SHA256 EXPECTED_HASH EXPECTED_MD5 GIT_REPOSITORY "
      "GITHUB_REPOSITORY GITLAB_REPOSITORY BITBUCKET_REPOSITORY GIT_TAG DOWNLOAD_COMMAND "
      "TLS_VERIFY DIR "
      "PRE_CONFIGURE_COMMAND CONFIGURE_COMMAND PATCH_COMMAND UPDATE_COMMAND");
  return contains(keywords, text);
}

/// Keywords differ by command and by version, so any word in capitals is taken for one.
bool looks_like_keyword(std::string_view text) {
  constexpr std::array values = {"ON", "OFF", "TRUE", "FALSE", "YES", "NO", "HEAD", "COMMAND"};
  const auto is_capital = [](unsigned char c) { return std::isupper(c) != 0 || c == '_'; };
  return is_read_keyword(text) ||
         (text.size() > 2 && std::ranges::all_of(text, is_capital) && !contains(values, text));
}

bool holds_keywords(const CmakeArgument& argument, const ProjectFile& file,
                    const Variables& variables) {
  return argument.text.starts_with("${") && argument.text.ends_with('}') &&
         std::ranges::any_of(variables.expand({&argument, 1}, file), [](const Choice& choice) {
           return std::ranges::any_of(choice.words, is_read_keyword, &Word::text);
         });
}

std::vector<CmakeArgument> arguments_that_matter(const CmakeCommand& command,
                                                 const ProjectFile& file,
                                                 const Variables& variables) {
  const std::size_t positional = command.name == "file" ? 2 : 1;
  std::vector<CmakeArgument> kept;
  bool is_read = false;
  for (CmakeArgument argument : command.arguments) {
    // These commands are functions that read ${ARGN}, in which a quoted list falls apart too.
    if (argument.form == CmakeArgument::Form::quoted) {
      argument.form = CmakeArgument::Form::unquoted;
    }
    const bool is_keyword = looks_like_keyword(argument.text);
    is_read = is_keyword ? is_read_keyword(argument.text) : is_read;
    if (kept.size() < positional || is_keyword || is_read ||
        holds_keywords(argument, file, variables)) {
      kept.push_back(argument);
    }
  }
  return kept;
}

/// A keyword and the words after it.
struct Clause {
  Word keyword;
  Words values;
};

/// From one argument to another, closing quote included, if they are close together in one file.
Place stretch(const Place& first, const Place& last) {
  if (!first.is_exact() || !last.is_exact() || first.file != last.file ||
      first.offset() > last.offset()) {
    return {};
  }
  const std::string_view text = first.file->text;
  const std::size_t end = last.offset() + last.text.size();
  const std::size_t quote = text.substr(end).starts_with('"') ? 1 : 0;
  return {first.file, first.line, text.substr(first.offset(), end + quote - first.offset())};
}

constexpr std::string_view bootstrap_program =
    R"((?:autogen(?:\.sh|\.pl|\.py)?|autoreconf|autoconf|buildconf))";

/// What to cut from a clause so that it does all else and no longer bootstraps. `command` is its
/// value. The place is not exact where no cut is known to be safe.
Place removable_bootstrap(Place clause, const std::string& command) {
  static const std::string step =
      format(R"((?:(?:perl|sh|bash|\$\{{\w+\}})\s+)?(?:"{0}"|{0})(?:\s+-[\w=-]+)*)",
             format(R"((?:[^\s"&;]*/)?{})", bootstrap_program));
  static const Pattern alone(format("^(?:(?:ba)?sh -c )?{}$", step));
  static const Pattern chained(
      format(R"((?:^\w+\s|\s(?:&&|COMMAND)\s|\s-c\s+")\s*(?P<cut>{0}\s+(?:&&|COMMAND))\s)"
             R"(|\s(?P<cut__1>(?:&&|COMMAND)\s+{0})$)",
             step));
  if (alone.found_in(command)) {
    return clause;
  }
  auto groups = chained.match(clause.text);
  if (!groups) {
    return {};
  }
  const std::string& cut = (*groups)["cut"];
  clause.text = clause.text.substr(clause.text.find(cut), cut.size());
  return clause;
}

class PinReader {
 public:
  PinReader(const CmakeCommand& command, const ProjectFile& file, const Choice& arguments)
      : command_(command), words_(arguments.words) {
    pin_.declared = {&file, command.line};
    pin_.guard = arguments.guard;
    Clause* current = nullptr;
    for (std::size_t i = command.name.starts_with("cpm") ? 0 : 1; i < words_.size(); ++i) {
      const bool is_awaited = current != nullptr && current->values.empty() &&
                              is_read_keyword(current->keyword.text) &&
                              !is_read_keyword(words_[i].text);
      if (looks_like_keyword(words_[i].text) && !is_awaited) {
        current = &(clauses_[words_[i].text] = {words_[i], {}});
      } else if (current != nullptr) {
        current->values.push_back(words_[i]);
      }
    }
  }

  Pins read() {
    if (words_.empty() || takes_local_folder()) {
      return {};
    }
    pin_.name = words_.front().text;
    pin_.version = first_of(is_add_pkg(command_.name) ? "VER" : "VERSION").text;
    pin_.skips_certificate_check =
        clauses_.contains("TLS_VERIFY") && is_cmake_false(first_of("TLS_VERIFY").text);
    read_build_steps();
    if (command_.name == "file") {
      return read_file_download();
    }
    if (command_.name.starts_with("cpm")) {
      read_cpm();
    }
    if (clauses_.contains("DOWNLOAD_COMMAND")) {
      return read_download_command();
    }
    if (!first_of("GIT_REPOSITORY").text.empty()) {
      pin_.kind = Pin::Kind::git;
      pin_.url = first_of("GIT_REPOSITORY");
      pin_.revision = first_of("GIT_TAG");
      return {pin_};
    }
    read_hash(is_add_pkg(command_.name) ? "" : "URL_HASH", "URL");
    return one_for_each(values_of("URL"));
  }

 private:
  Words values_of(const std::string& keyword) const {
    const auto clause = clauses_.find(keyword);
    return clause == clauses_.end() ? Words() : clause->second.values;
  }

  Word first_of(const std::string& keyword) const {
    const Words values = values_of(keyword);
    return values.empty() ? Word() : values.front();
  }

  /// `mindspore_add_pkg` fetches nothing if it is given a DIR. An unknown variable may be empty.
  bool takes_local_folder() const {
    static const Pattern only_variables(R"(^(\$(ENV)?\{[^/]*\})+$)");
    const std::string folder = first_of("DIR").text;
    return is_add_pkg(command_.name) && !is_cmake_false(folder) && !looks_like_keyword(folder) &&
           !only_variables.found_in(folder);
  }

  /// The clause as it stands in this very command, whatever its variables hold.
  Place written(std::string_view keyword) const {
    const auto& all = command_.arguments;
    const auto first = std::ranges::find_if(all, [&](const auto& one) { return one.is(keyword); });
    if (first == all.end()) {
      return {};
    }
    const auto end =
        std::ranges::find_if(first + 1, all.end(), looks_like_keyword, &CmakeArgument::text);
    if (end[-1].form == CmakeArgument::Form::bracket) {
      return {};
    }
    const ProjectFile* file = pin_.declared.file;
    return stretch({file, first->line, first->text}, {file, end[-1].line, end[-1].text});
  }

  Pins one_for_each(Words urls) {
    // After the first, a variable that is not known more likely holds options than a mirror.
    if (!urls.empty()) {
      const auto is_opaque = [](const Word& url) { return sole_reference(url.text).has_value(); };
      urls.erase(std::remove_if(urls.begin() + 1, urls.end(), is_opaque), urls.end());
    }
    pin_.has_other_urls = urls.size() > 1;
    Pins pins;
    for (const Word& url : urls) {
      if (!url.text.empty()) {
        pins.push_back(pin_);
        pins.back().url = url;
      }
    }
    return pins;
  }

  /// A hash that is absent can be put after the clause `after`.
  void read_hash(const std::string& general_keyword, std::string_view after) {
    pin_.hash_keyword = general_keyword;
    for (const std::string keyword :
         {"URL_HASH", "EXPECTED_HASH", "URL_MD5", "EXPECTED_MD5", "SHA256", "MD5"}) {
      Word hash = first_of(keyword);
      if (hash.text.empty()) {
        continue;
      }
      pin_.algorithm = keyword.substr(keyword.find('_') + 1);
      if (keyword.ends_with("_HASH")) {
        split_algorithm(hash);
      }
      pin_.hash = {is_resolved(hash.text) ? lower_case(hash.text) : hash.text, hash.place};
      pin_.hash_clause = values_of(keyword).size() == 1 ? written(keyword) : Place();
      return;
    }
    if (Place clause = written(after); clause.is_exact() && !clauses_.contains(general_keyword)) {
      clause.text.remove_prefix(clause.text.size());
      pin_.hash_clause = clause;
    }
  }

  void split_algorithm(Word& hash) {
    const std::size_t digits = hash.text.find('=') + 1;
    pin_.algorithm = hash.text.substr(0, digits == 0 ? 0 : digits - 1);
    if (hash.place.text == hash.text) {
      hash.place.text.remove_prefix(digits);
    } else {
      hash.place =
          hash.assigned.is_exact() ? hash.assigned : Place{hash.place.file, hash.place.line};
    }
    hash.text.erase(0, digits);
  }

  void read_build_steps() {
    static const Pattern bootstrap(format("(?:^|[/ ;]){}(?:$|[ ;])", bootstrap_program));
    static const Pattern configure(R"((^|[/ ])configure\b)");
    pin_.runs_configure = configure.found_in(text_of_list(values_of("CONFIGURE_COMMAND"), " "));
    for (const char* step :
         {"PRE_CONFIGURE_COMMAND", "CONFIGURE_COMMAND", "PATCH_COMMAND", "UPDATE_COMMAND"}) {
      const Words command = values_of(step);
      const std::string text = text_of_list(command, " ");
      if (pin_.bootstrap.empty() && bootstrap.found_in(text)) {
        pin_.bootstrap = text;
        // A script that is the whole configure step runs configure too.
        const bool is_configure_step = step == std::string_view("CONFIGURE_COMMAND");
        if (!is_configure_step || pin_.runs_configure) {
          pin_.bootstrap_clause = removable_bootstrap(written(step), text);
        }
      }
    }
  }

  Pins read_file_download() {
    if (words_.size() < 2) {
      return {};
    }
    pin_.kind = Pin::Kind::file;
    pin_.name = Url(words_[1].text).file_name();
    pin_.name = pin_.name.empty() ? Url(words_[1].text).host : pin_.name;
    read_hash("EXPECTED_HASH", "DOWNLOAD");
    return one_for_each({words_[1]});
  }

  /// The download hides in a command, such as wget or git clone.
  Pins read_download_command() {
    static const Pattern address(R"(((?:https?|ftp|git|ssh)://[^\s"']+))");
    static const Pattern unchecked(R"(--no-check-certificate|--insecure|curl -\w*k)");
    static const Pattern checked(R"(sha\d*sum|md5sum)");
    static const Pattern branch(R"( (?:-b|--branch|checkout)[ =](\S+))");
    const Words command = values_of("DOWNLOAD_COMMAND");
    const std::string text = text_of_list(command, " ");
    pin_.skips_certificate_check = unchecked.found_in(text);
    pin_.hash.text = checked.found_in(text) ? "${DOWNLOAD_COMMAND}" : "";
    if (contains_text(text, " clone ")) {
      const Strings revisions = branch.find_all(text);
      pin_.kind = Pin::Kind::git;
      pin_.revision.text = revisions.empty() ? "${DOWNLOAD_COMMAND}" : revisions.back();
    }
    Pins pins;
    for (const Word& word : command) {
      for (const std::string& url : address.find_all(word.text)) {
        pins.push_back(pin_);
        pins.back().url = {url, {word.place.file, word.place.line}};
      }
    }
    return pins;
  }

  void give(const std::string& keyword, const std::string& text, const Place& place) {
    if (!text.empty()) {
      clauses_.insert({keyword, {{}, {{text, {place.file, place.line}}}}});
    }
  }

  /// Rewrites "gh:owner/repo@1.2#ref" and CPM's own keywords as those of FetchContent.
  void read_cpm() {
    static const Pattern short_form(
        R"(^(?:(?P<host>gh|gl|bb):)?(?P<origin>[^#]+?)(?:@(?P<version>[^/:#]+))?)"
        R"((?:#(?P<ref>[^@]+)(?:@(?P<version__1>.+))?)?$)");
    const std::map<std::string, std::pair<std::string, std::string>> hosts = {
        {"gh", {"GITHUB_REPOSITORY", "github.com"}},
        {"gl", {"GITLAB_REPOSITORY", "gitlab.com"}},
        {"bb", {"BITBUCKET_REPOSITORY", "bitbucket.org"}}};
    const Word whole = clauses_.contains("URI") ? first_of("URI") : words_.front();
    const bool is_short = clauses_.contains("URI") || words_.size() == 1;
    if (auto parts = is_short ? short_form.match(whole.text) : std::nullopt) {
      const std::string& origin = (*parts)["origin"];
      const bool is_git = !(*parts)["host"].empty() || origin.ends_with(".git");
      const auto host = hosts.find((*parts)["host"]);
      give(host != hosts.end() ? host->second.first : (is_git ? "GIT_REPOSITORY" : "URL"), origin,
           whole.place);
      give(is_git ? "GIT_TAG" : "URL_HASH", (*parts)["ref"], whole.place);
      pin_.version = (*parts)["version"];
      pin_.name = replace_all(fs::path(origin).filename().native(), ".git", "");
    }
    pin_.name = clauses_.contains("NAME") ? first_of("NAME").text : pin_.name;
    for (const auto& [scheme, host] : hosts) {
      if (const Word repository = first_of(host.first); !repository.text.empty()) {
        give("GIT_REPOSITORY", format("https://{}/{}.git", host.second, repository.text),
             repository.place);
      }
    }
    give("GIT_TAG", pin_.version.empty() ? "" : 'v' + pin_.version, whole.place);
  }

  const CmakeCommand& command_;
  const Words& words_;
  std::map<std::string, Clause> clauses_;
  Pin pin_;
};

/// A variable of unknown value among the arguments, whose name matches `telling`.
std::optional<Word> unknown_argument(const CmakeCommand& command, const ProjectFile& file,
                                     const Variables& variables, const Pattern& telling) {
  for (std::size_t i = command.name == "file" ? 2 : 1; i < command.arguments.size(); ++i) {
    const CmakeArgument& argument = command.arguments[i];
    if (!sole_reference(argument.text) || is_read_keyword(command.arguments[i - 1].text)) {
      continue;
    }
    const Words value = variables.expand({&argument, 1}, file).front().words;
    if (value.size() == 1 && sole_reference(value[0].text) && telling.found_in(value[0].text)) {
      return value[0];
    }
  }
  return std::nullopt;
}

/// What a command seems to lack may be in such a variable, keyword and all.
void add_hidden_parts(Pins& pins, const CmakeCommand& command, const ProjectFile& file,
                      const Variables& variables) {
  static const Pattern origin("(?i)DOWNLOAD|URL|REPO|GIT|^..ARG[NV]");
  static const Pattern hash(R"((?i)HASH|SHA\d|MD5|CHECKSUM|^..ARG[NV])");
  static const Pattern revision("(?i)TAG|REVISION|COMMIT|BRANCH|^..ARG[NV]");
  for (Pin& pin : pins) {
    if (Word& part = pin.is_repository() ? pin.revision : pin.hash; part.text.empty()) {
      part = unknown_argument(command, file, variables, pin.is_repository() ? revision : hash)
                 .value_or(Word());
    }
  }
  const Arguments all = command.arguments;
  const auto is_own_source = [](const CmakeArgument& one) { return one.is("DOWNLOAD_COMMAND"); };
  if (!pins.empty() || std::ranges::any_of(all, is_own_source)) {
    return;
  }
  if (std::optional<Word> url = unknown_argument(command, file, variables, origin)) {
    pins.push_back({.name = text_of_list(variables.expand(all.first(1), file).front().words),
                    .declared = {&file, command.line},
                    .url = std::move(*url)});
  }
}

}  // namespace

bool is_add_pkg(std::string_view command) { return command.ends_with("_add_pkg"); }

bool declares_pin(const CmakeCommand& command) {
  constexpr auto names = std::to_array<std::string_view>(
      {"externalproject_add", "fetchcontent_declare", "fetchcontent_populate",
       "onnxruntime_fetchcontent_declare", "cpmaddpackage", "cpmfindpackage", "cpmdeclarepackage"});
  if (command.name == "file") {
    return !command.arguments.empty() && command.arguments.front().is("DOWNLOAD");
  }
  return contains(names, command.name) || is_add_pkg(command.name);
}

Pins read_pins(const CmakeCommand& command, const ProjectFile& file, const Variables& variables) {
  Pins pins;
  for (const Choice& list :
       variables.expand(arguments_that_matter(command, file, variables), file)) {
    std::ranges::move(PinReader(command, file, list).read(), std::back_inserter(pins));
  }
  add_hidden_parts(pins, command, file, variables);
  return pins;
}

Strings targets_of_add_pkg(const Words& arguments) {
  Strings targets;
  bool is_listing = false;
  for (const Word& word : arguments) {
    if (looks_like_keyword(word.text)) {
      is_listing = word.text == "LIBS" || word.text == "EXE";
    } else if (is_listing) {
      targets.push_back(format("{}::{}", lower_case(arguments.front().text), word.text));
    }
  }
  return targets;
}

}  // namespace underpin
