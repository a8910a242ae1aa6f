#include "python/source.h"

#include <cstring>

#include "python/lines.h"

namespace underpin {
namespace {

using Phrases = std::initializer_list<std::string_view>;

const Phrases library_openers = {"CDLL(", "LoadLibrary(", "load_library(", "setdlopenflags("};

bool mentions(std::string_view code, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return contains_text(code, phrase); });
}

/// For a whole file, which memmem passes over in long steps.
bool file_mentions(std::string_view text, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return !text.empty() &&
           memmem(text.data(), text.size(), phrase.data(), phrase.size()) != nullptr;
  });
}

std::string_view leading_keyword(std::string_view code) {
  return code.substr(0, std::ranges::find_if(code, [](unsigned char c) {
                          return std::isalnum(c) == 0 && c != '_' && c < 0x80;
                        }) - code.begin());
}

/// Where the header of a block ends: the first colon outside brackets.
std::size_t header_end(std::string_view code) {
  int brackets = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    brackets += c == '(' || c == '[' || c == '{' ? 1 : 0;
    brackets -= c == ')' || c == ']' || c == '}' ? 1 : 0;
    if (c == ':' && brackets == 0) {
      return at;
    }
  }
  return code.size();
}

bool is_false_on_import(std::string_view condition) {
  return mentions(condition, {"TYPE_CHECKING", R"("main")", R"("win32")", R"("nt")", R"("Windows")",
                              R"("darwin")", R"("Darwin")"}) &&
         !mentions(condition, {"not ", "!=", " or ", "linux", "Linux", "posix"});
}

/// NumPy and its kin guard their imports by a name like __NUMPY_SETUP__, which only their own build
/// sets.
bool is_setup_flag(std::string_view condition) {
  return condition.starts_with("__") && condition.ends_with("_SETUP__") &&
         leading_keyword(condition) == condition;
}

bool alters_import_system(std::string_view code) {
  return code.starts_with("__path__") ||
         (contains(code, '.') &&
          (mentions(code, {"sys.path.", "sys.path ", "sys.path[", "meta_path"}) ||
           (contains_text(code, "sys.modules") &&
            mentions(code, {"] =", ".setdefault", ".update"}))));
}

bool catches_import_error(std::string_view header) {
  return trim(header) == "except" ||
         mentions(header, {"ImportError", "ModuleNotFoundError", "Exception"});
}

/// The first word of each item of "(a as b, c)".
Strings listed_names(std::string_view list) {
  Strings names;
  for (const std::string_view item : split(list, ",()")) {
    if (const std::vector<std::string_view> parts = words(item); !parts.empty()) {
      names.emplace_back(parts.front());
    }
  }
  return names;
}

std::vector<ImportStatement> parse_imports(std::string_view code) {
  const std::string_view keyword = leading_keyword(code);
  const std::string_view rest = trim(code.substr(keyword.size()));
  std::vector<ImportStatement> statements;
  if (keyword == "import") {
    for (std::string& name : listed_names(rest)) {
      statements.push_back({0, std::move(name)});
    }
  } else if (keyword == "from") {
    const std::size_t dots = std::min(rest.find_first_not_of('.'), rest.size());
    const std::string_view named = trim(rest.substr(dots));
    const std::string_view module =
        leading_keyword(named) == "import" ? "" : named.substr(0, named.find_first_of(" \t"));
    const std::string_view names = trim(named.substr(module.size()));
    statements.push_back(
        {dots, std::string(module), listed_names(names.substr(leading_keyword(names).size()))});
  }
  return statements;
}

/// Follows the blocks of a module to tell which of its statements run.
class BlockScanner {
 public:
  /// `text` is the whole module, whose lines are then read one by one.
  explicit BlockScanner(std::string_view text)
      : may_open_libraries_(file_mentions(text, library_openers)),
        may_alter_imports_(
            file_mentions(text, {"sys.path", "sys.modules", "meta_path", "__path__"})) {}

  void read(const LogicalLine& line);
  PythonSource finish();

 private:
  struct Block {
    std::size_t indent = 0;
    bool runs = true;
    bool optional = false;
    std::optional<ImportRange> fallback_for = {};
    bool is_dead = false;  ///< unlike a function, it cannot be called either
    /// For `try` and its handlers: the imports that the `try` holds.
    std::size_t first_guarded = 0;
    std::size_t last_guarded = SIZE_MAX;
    bool swallows = false;
    bool leads_to_else = false;  ///< an `if` that is surely false
  };

  void open_block(std::string_view header, Block block, const Block& sibling);
  void read_statement(std::string_view code);
  Block close_blocks(std::size_t indent);

  // Few modules have these words anywhere, and the lines of the others need no search for them.
  bool may_open_libraries_;
  bool may_alter_imports_;
  PythonSource source_;
  std::vector<Block> blocks_ = {Block()};
};

void BlockScanner::read(const LogicalLine& line) {
  std::string_view code = line.code;
  source_.opens_libraries |= may_open_libraries_ && mentions(code, library_openers);
  // Most lines are in a function, where no import runs.
  if (const Block& inner = blocks_.back();
      !may_alter_imports_ && !inner.runs && !inner.swallows && line.indent > inner.indent) {
    return;
  }
  const Block sibling = close_blocks(line.indent);
  if (contains(Phrases{"if", "elif", "else", "try", "except", "finally", "with", "for", "while",
                       "def", "async", "class", "match", "case"},
               leading_keyword(code))) {
    const std::size_t colon = header_end(code);
    if (colon < code.size()) {
      const Block& outer = blocks_.back();
      open_block(code.substr(0, colon),
                 {line.indent, outer.runs, outer.optional, outer.fallback_for, outer.is_dead},
                 sibling);
      code.remove_prefix(colon + 1);
    }
  }
  source_.alters_imports |=
      may_alter_imports_ && !blocks_.back().is_dead && alters_import_system(line.code);
  if (blocks_.back().runs || blocks_.back().swallows) {
    std::ranges::for_each(split(code, ";"), [&](auto part) { read_statement(trim(part)); });
  }
}

void BlockScanner::open_block(std::string_view header, Block block, const Block& sibling) {
  const std::string_view keyword = leading_keyword(header);
  if (keyword == "try") {
    block.first_guarded = source_.imports.size();
  } else if (keyword == "except") {
    block.first_guarded = sibling.first_guarded;
    block.last_guarded = std::min(sibling.last_guarded, source_.imports.size());
    block.swallows = catches_import_error(header);
    block.runs &= block.swallows;
    block.fallback_for = {block.first_guarded, block.last_guarded};
  } else if (keyword == "if" && is_setup_flag(trim(header.substr(keyword.size())))) {
    block.runs = false;
    block.leads_to_else = true;
  } else if (keyword == "def" || keyword == "async" || is_false_on_import(header)) {
    block.runs = false;
    block.is_dead |= keyword == "if" || keyword == "elif";
    block.leads_to_else =
        keyword == "if" && mentions(header, {"TYPE_CHECKING", "platform", "os.name"});
  } else if (keyword == "with") {
    block.optional |= contains_text(header, "suppress");
  } else if (keyword != "class" && keyword != "finally" &&
             !(keyword == "else" && sibling.leads_to_else)) {
    block.optional = true;
  }
  blocks_.push_back(block);
}

void BlockScanner::read_statement(std::string_view code) {
  Block& block = blocks_.back();
  // A handler that ends by raising only rewords the failure.
  block.swallows &= leading_keyword(code) != "raise";
  if (block.runs) {
    source_.shares_symbols |= !block.optional && contains_text(code, "setdlopenflags(");
    for (ImportStatement& statement : parse_imports(code)) {
      statement.optional = block.optional;
      statement.fallback_for = block.fallback_for;
      source_.imports.push_back(std::move(statement));
    }
  }
}

/// Ends the blocks that a line at `indent` is no longer in, and returns the outermost of them.
BlockScanner::Block BlockScanner::close_blocks(std::size_t indent) {
  Block closed{.first_guarded = source_.imports.size()};
  for (; blocks_.size() > 1 && blocks_.back().indent >= indent; blocks_.pop_back()) {
    closed = blocks_.back();
    for (; closed.swallows && closed.first_guarded < closed.last_guarded; ++closed.first_guarded) {
      source_.imports[closed.first_guarded].optional = true;
    }
  }
  return closed;
}

PythonSource BlockScanner::finish() {
  close_blocks(0);
  return std::move(source_);
}

}  // namespace

PythonSource PythonSource::scan(std::string_view text) {
  BlockScanner scanner(text);
  LogicalLines lines(text);
  while (const std::optional<LogicalLine> line = lines.next()) {
    scanner.read(*line);
  }
  return scanner.finish();
}

}  // namespace underpin
