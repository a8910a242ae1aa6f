// The symbols that one file lacks, and what the process has instead.

#include "elf/demangle.h"
#include "knowledge/libraries.h"
#include "loader/search_path.h"
#include "why/load_context.h"
#include "why/near_match.h"

namespace underpin {
namespace {

constexpr std::size_t most_symbols_matched = 6;
constexpr std::size_t most_symbols_named = 3;
constexpr std::size_t most_providers_replaced = 32;

using Undefined = std::vector<const UndefinedSymbol*>;

Undefined undefined_in(const Process& process, ObjectId user) {
  Undefined symbols;
  for (const Problem& problem : process.problems) {
    if (const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
        symbol != nullptr && problem.needed_by == user) {
      symbols.push_back(symbol);
    }
  }
  return symbols;
}

std::string readable(const std::string& symbol) {
  return replace_all(
      demangle(symbol),
      "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
      "std::__cxx11::string");
}

std::string with_version(const std::string& symbol, const std::string& version) {
  return readable(symbol) + (version.empty() ? "" : '@' + version);
}

void blame_string_abi(Finding& finding, const std::string& user, const std::string& provider,
                      const UndefinedSymbol& wanted, const NearMatch& match) {
  const auto marks = [](const std::string& symbol) {
    return symbol.size() - replace_all(symbol, "cxx11", "").size();
  };
  const bool provider_is_new = marks(match.symbol) > marks(wanted.name);
  finding.cause = Cause::cxx_abi_mismatch;
  finding.subject = wanted.name;
  finding.summary =
      format("{} uses the {} string ABI of libstdc++, and {} the {} one", user,
             provider_is_new ? "old" : "new", provider, provider_is_new ? "new" : "old");
  finding.remedies.push_back(
      {format("rebuild {} with -D_GLIBCXX_USE_CXX11_ABI={}, or get the other build of {}", user,
              provider_is_new ? 1 : 0, provider)});
}

void blame_framework(Finding& finding, const std::string& user, const Framework& framework) {
  finding.cause = Cause::framework_version_mismatch;
  finding.subject = framework.name;
  if (matches_any(framework.libraries, fs::path(user).filename())) {
    finding.summary =
        format("the libraries of {} that are loaded are from different releases", framework.name);
    finding.remedies.push_back(
        {format("remove any other {0} from LD_LIBRARY_PATH; if there is none, reinstall all of {0}",
                framework.name)});
    return;
  }
  finding.summary = format("{} was built against another version of {}", user, framework.name);
  finding.remedies.push_back(
      {format("rebuild it against the installed {0} (with pip: --no-build-isolation "
              "--no-cache-dir), or install the {0} that it was built for",
              framework.name)});
}

void apply_near_match(Finding& finding, const LoadContext& context, ObjectId user,
                      const UndefinedSymbol& wanted, const NearMatch& match) {
  const std::string name = context.name_of(user);
  const std::string provider = context.name_of(match.provider);
  finding.observe("wanted:  " + with_version(wanted.name, wanted.version));
  finding.observe("defined: " + with_version(match.symbol, match.version));
  finding.observe("that definition is in " +
                  (match.provider == 0 ? provider : context.provenance(match.provider)));
  if (match.difference == NearMatch::Difference::string_abi) {
    blame_string_abi(finding, name, provider, wanted, match);
  } else if (match.difference == NearMatch::Difference::linkage) {
    finding.remedies.push_back(
        {"one side is C and the other C++: declare it extern \"C\" for both, and rebuild"});
  } else if (const Framework* framework = framework_of_symbol(wanted.name)) {
    blame_framework(finding, name, *framework);
  } else {
    finding.remedies.push_back(
        {format("rebuild {} against {}, or use the version of that library that it was built for",
                name, provider)});
  }
}

bool explain_by_near_match(Finding& finding, const LoadContext& context, ObjectId user,
                           const Undefined& symbols) {
  for (std::size_t index = 0; index < std::min(symbols.size(), most_symbols_matched); ++index) {
    if (const auto match = find_near_match(context.process, user, *symbols[index])) {
      apply_near_match(finding, context, user, *symbols[index], *match);
      return true;
    }
  }
  return false;
}

/// Looks for another copy of one of the user's libraries that has the symbol.
bool explain_by_other_copy(Finding& finding, const LoadContext& context, ObjectId user,
                           const UndefinedSymbol& symbol) {
  const Object& object = context.process.objects[user];
  std::size_t tried = 0;
  for (const Link& link : object.links) {
    if (!link.object || (!symbol.library.empty() && link.name != symbol.library) ||
        context.process.file(*link.object).versions().defines("GLIBC_PRIVATE") ||
        ++tried > most_providers_replaced) {
      continue;
    }
    for (const fs::path& copy : context.other_copies(user, link.name)) {
      const ElfFile& file = *context.loader.files().open(copy);
      if (&file == &context.process.file(*link.object) || !file.defines(symbol.name) ||
          context.objection(copy, user)) {
        continue;
      }
      finding.observe(format("the {} in use is {}", link.name, context.provenance(*link.object)));
      // A framework's library works only with the rest of its own release.
      const Rule rule = context.process.objects[*link.object].rule;
      if (const Framework* framework = framework_of_symbol(symbol.name);
          framework != nullptr && rule != Rule::library_path && rule != Rule::preload) {
        finding.observe(
            format("{}, from another {}, has the symbol", context.shown(copy), framework->name));
        blame_framework(finding, context.name_of(user), *framework);
        return true;
      }
      finding.observe(format("{} has the symbol, but the loader finds another copy first",
                             context.shown(copy)));
      if (const auto removal =
              context.remove_from_variable(context.process.objects[*link.object])) {
        finding.remedies.push_back(*removal);
      }
      finding.remedies.push_back(
          {format("make the loader find {} before the copy in use", context.shown(copy))});
      return true;
    }
  }
  return false;
}

/// A loaded library that has the very symbol, which is then out of the user's scope.
std::optional<ObjectId> definer_out_of_scope(const Process& process, ObjectId user,
                                             const UndefinedSymbol& symbol) {
  for (ObjectId id = 1; symbol.version.empty() && id < process.objects.size(); ++id) {
    if (id != user && !contains(process.global_scope, id) && !process.file(id).soname().empty() &&
        process.file(id).defines(symbol.name)) {
      return id;
    }
  }
  return std::nullopt;
}

void blame_missing_link(Finding& finding, const LoadContext& context, ObjectId user,
                        ObjectId definer) {
  const std::string name = context.name_of(user);
  finding.summary = format("{} uses {}, but is not linked to the library that defines it", name,
                           readable(finding.subject));
  finding.observe(
      format("{} defines it and is loaded, but only files that are linked to it can use it",
             context.name_of(definer)));
  finding.remedies.push_back({format("link {} with {}, placed after the objects that use it", name,
                                     context.name_of(definer))});
}

/// Under --as-needed, the linker drops a library of the other string ABI, since none of its symbols
/// is used. All that is left of it is its folder in the user's search path.
bool explain_by_dropped_library(Finding& finding, const LoadContext& context, ObjectId user,
                                const UndefinedSymbol& symbol) {
  const Object& object = context.process.objects[user];
  if (!contains_text(demangle(symbol.name), "string") || !context.process.glibc) {
    return false;
  }
  const Tokens tokens{*context.process.glibc, object.origin};
  const std::string_view search_path =
      object.file->runpath().value_or(object.file->rpath().value_or(""));
  std::size_t tried = 0;
  for (const std::string& folder : tokens.expand_list(search_path, ":")) {
    for (const std::string& name : context.root().list_folder(folder)) {
      if (!name.ends_with(".so") || context.process.find(name) ||
          ++tried > most_providers_replaced) {
        continue;
      }
      Process wider = context.process;
      context.loader.dlopen(wider, fs::path(folder) / name);
      if (const auto match = find_near_match(wider, user, symbol);
          match && match->difference == NearMatch::Difference::string_abi) {
        const std::string provider = context.shown(wider.objects[match->provider].path);
        finding.observe(format("{} defines {}; the linker dropped it as unused", provider,
                               readable(match->symbol)));
        blame_string_abi(finding, context.name_of(user), provider, symbol, *match);
        return true;
      }
    }
  }
  return false;
}

void advise_without_lead(Finding& finding, const LoadContext& context, ObjectId user,
                         const UndefinedSymbol& symbol) {
  const std::string name = context.name_of(user);
  const std::optional<ObjectId> provider =
      symbol.library.empty() ? std::nullopt : context.process.find(symbol.library);
  const PluginHost* host = host_that_defines(symbol.name);
  if (provider) {
    finding.observe("it is expected in " + context.provenance(*provider));
    finding.remedies.push_back(
        {format("use the {} that {} was built against", symbol.library, name)});
  } else if (const Framework* framework = framework_of_symbol(symbol.name)) {
    finding.remedies.push_back(
        {format("the symbol is in a namespace of {0}: rebuild {1} against the installed {0}, and "
                "link it to {0}'s libraries",
                framework->name, name)});
  } else if (host != nullptr && !context.process.objects[0].path.empty()) {
    finding.remedies.push_back({format(
        "the symbol belongs to {0}, but {1} does not have it: use the {0} that {2} was built for",
        host->name, context.name_of(0), name)});
  } else {
    finding.remedies.push_back({format(
        "link {} with the library that defines it; -Wl,-z,defs shows this at build time", name)});
    if (context.process.objects[0].path.empty()) {
      finding.remedies.push_back(
          {"if it is a plug-in, pass the program that opens it with --host"});
    }
  }
}

}  // namespace

Finding finding_for(const LoadContext& context, ObjectId user, const UndefinedSymbol& symbol) {
  Finding finding{
      Cause::undefined_symbol, symbol.name, Severity::error,
      format("no loaded library defines {}", with_version(symbol.name, symbol.version))};
  finding.observe(context.needed_by(user));
  const Undefined symbols = undefined_in(context.process, user);
  if (const std::optional<ObjectId> definer = definer_out_of_scope(context.process, user, symbol)) {
    if (!explain_by_other_copy(finding, context, user, symbol)) {
      blame_missing_link(finding, context, user, *definer);
    }
  } else if (!explain_by_near_match(finding, context, user, symbols) &&
             !explain_by_other_copy(finding, context, user, symbol) &&
             !explain_by_dropped_library(finding, context, user, symbol)) {
    advise_without_lead(finding, context, user, symbol);
  }
  if (symbols.size() > 1) {
    Strings names;
    for (const UndefinedSymbol* other : symbols) {
      names.push_back(names.size() < most_symbols_named ? qualified_name(demangle(other->name))
                                                        : "");
    }
    finding.observe(format("{} are undefined: {}", counted(symbols.size(), "symbol"),
                           join_first(names, most_symbols_named)));
  }
  // Python, like most programs that open plug-ins, has them bound at once.
  const bool may_be_lazy =
      context.process.objects[0].path.empty() || contains(context.process.global_scope, user);
  if (may_be_lazy && std::ranges::all_of(symbols, &UndefinedSymbol::lazy)) {
    finding.observe("with lazy binding it starts, but crashes at the first call");
  }
  return finding;
}

}  // namespace underpin
