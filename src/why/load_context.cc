#include "why/load_context.h"

#include "base/escape.h"
#include "knowledge/mpi.h"
#include "machine/library_identity.h"
#include "machine/mpi_abi.h"

namespace underpin {
namespace {

using Objection = std::optional<std::string>;

/// What the objects of the process ask of `name` and the copy does not have.
Objection unmet_need(const Process& process, const ElfFile& copy, const std::string& name) {
  for (const Object& user : process.objects) {
    for (const SymbolVersion& version : user.file->versions().needed()) {
      if (version.file == name && !version.weak && !copy.versions().defined().empty() &&
          !copy.versions().defines(version)) {
        return format("lacks version {}", version.name);
      }
    }
    if (contains(user.file->needed(), name) && mpi_meanings(name).size() > 1) {
      const std::string wanted = mpi_abi_wanted_by(*user.file).name;
      if (const std::string own = mpi_abi_of(copy);
          !own.empty() && !wanted.empty() && own != wanted) {
        return format("has the {} ABI, not the {} ABI", own, wanted);
      }
    }
  }
  return std::nullopt;
}

/// What the copy asks of the objects of the process and they do not have.
Objection own_unmet_need(const Process& process, const ElfFile& copy) {
  for (const SymbolVersion& version : copy.versions().needed()) {
    const std::optional<ObjectId> provider = process.find(version.file);
    if (provider && !version.weak && !process.file(*provider).versions().defined().empty() &&
        !process.file(*provider).versions().defines(version)) {
      return format("would not load: it needs {} of {}", version.name, version.file);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string shown_path(const fs::path& path, const Root& root) {
  fs::path whole = root.tidy(root.absolute(path));
  if (contains_text(whole.native(), "/..")) {  // after a symlink, so only the real path is tidy
    whole = root.real_path(whole.parent_path()) / whole.filename();
  }
  return root.is_this_machine() ? short_path(whole) : whole;
}

std::string LoadContext::name_of(ObjectId id) const {
  const std::string& path = process.objects[id].path;
  return path.empty() ? "the program that opens it" : shown(path);
}

std::string LoadContext::rule_text(Rule rule, ObjectId owner) const {
  switch (rule) {
    case Rule::rpath:
    case Rule::runpath:
      return format("the {} of {}", rule_names.of(rule), name_of(owner));
    case Rule::default_folder:
      return "the default folders";
    case Rule::path:
      return "its path";
    case Rule::interpreter:
      return "the program's request for an interpreter";
    default:
      return std::string(rule_names.of(rule));
  }
}

std::string LoadContext::provenance(ObjectId id) const {
  const Object& object = process.objects[id];
  return format("{}, found through {}", name_of(id), rule_text(object.rule, object.rule_owner));
}

std::string LoadContext::needed_by(ObjectId id) const {
  constexpr std::size_t longest_chain = 8;
  std::string text = "needed by " + name_of(id);
  std::optional<ObjectId> user = process.objects[id].loaded_by;
  for (std::size_t links = 0; user && !process.objects[*user].path.empty(); ++links) {
    if (links == longest_chain) {
      return text + ", and so on";
    }
    text += format(", which {} loads", name_of(*user));
    user = process.objects[*user].loaded_by;
  }
  return text;
}

Objection LoadContext::objection(const fs::path& copy, const std::string& name) const {
  const ElfFile& file = *loader.files().open(copy);
  if (file.architecture() && file.architecture() != process.glibc->architecture) {
    return format("is built for {}", file.architecture()->name());
  }
  if (const std::optional<Defect> defect = file.defect_as_library()) {
    return std::string(defect_phrases.of(*defect));
  }
  if (is_link_stub(copy, file, root())) {
    return "is for linking only";
  }
  if (is_another_abi(file.soname(), name)) {
    return format("is really {}, which is another ABI", file.soname());
  }
  const Objection unmet = unmet_need(process, file, name);
  return unmet ? unmet : own_unmet_need(process, file);
}

Remedy LoadContext::preload(const fs::path& copy) const {
  const std::string& program = process.objects[0].path;
  return {format("load {} first, for that one command", shown(copy)),
          format("LD_PRELOAD={} {}", shell_quote(root().absolute(copy).native()),
                 program.empty() ? "COMMAND" : shell_quote(program))};
}

}  // namespace underpin
