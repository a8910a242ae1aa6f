#include "loader/mapper.h"

namespace underpin {
namespace {

/// A corrupt file can name thousands of libraries, and thousands of folders to look for each in.
constexpr std::size_t most_places_searched = 1'000'000;

/// The loader notices that a file is cut short only within its headers; after them, it crashes.
bool crashes_loader(const Problem& problem) {
  const auto* broken = std::get_if<BrokenFile>(&problem.what);
  return broken != nullptr && broken->defect == Defect::truncated &&
         !broken->candidate.file->content().slice(1024).empty();
}

/// Unlike the program's, a library's $ORIGIN is the folder of its path with symlinks left alone.
std::string origin_of(const std::string& path, const Root& root) {
  const std::string whole = path.starts_with('/') ? path : root.absolute(path).native();
  return whole.substr(0, std::max<std::size_t>(whole.rfind('/'), 1));
}

/// Moves `filtee` to just before `filter` in a scope, unless it is earlier already.
void put_before(std::vector<ObjectId>& scope, ObjectId filtee, ObjectId filter) {
  const auto place = std::ranges::find(scope, filter);
  if (const auto now = std::ranges::find(scope, filtee); now > place) {
    std::rotate(place, now, now + 1);
  }
}

}  // namespace

ObjectId add_object(Process& process, Object object) {
  const ObjectId id = process.objects.size();
  if (id != 0) {
    process.names.emplace(object.name, id);
  }
  if (!object.file->soname().empty() && (id == 0 || object.file->soname() != object.name)) {
    process.names.emplace(object.file->soname(), id);
  }
  process.objects.push_back(std::move(object));
  return id;
}

std::optional<ObjectId> Mapper::map(const std::string& name, ObjectId requester) {
  // An empty name is the program's own.
  if (const std::optional<ObjectId> loaded = name.empty() ? 0 : process_.find(name)) {
    return loaded;
  }
  Search search(files_, *process_.glibc);
  const bool is_path = contains(name, '/');
  std::optional<Candidate> found =
      is_path ? search.open(name) : search.follow(*plan_for(requester), name);
  places_searched_ += search.places_searched();
  if (places_searched_ > most_places_searched) {
    throw Error(format("the search for its libraries exceeds the limit of {} places",
                       most_places_searched));
  }
  if (found) {
    return admit(name, std::move(*found), requester);
  }
  process_.problems.push_back(
      {requester, MissingLibrary{name, is_path ? std::make_shared<SearchPlan>() : plan_,
                                 search.passed_over()}});
  return std::nullopt;
}

std::optional<ObjectId> Mapper::admit(const std::string& name, Candidate candidate,
                                      ObjectId requester) {
  // One file under a second name is still one object.
  for (ObjectId id = 1; id < process_.objects.size(); ++id) {
    if (process_.objects[id].file == candidate.file) {
      process_.names.emplace(name, id);
      return id;
    }
  }
  if (const std::optional<Defect> defect = refusal(*candidate.file)) {
    process_.problems.push_back({requester, BrokenFile{name, std::move(candidate), *defect}});
    return std::nullopt;
  }
  std::string origin = origin_of(candidate.path, files_.root());
  return add_object(process_, {std::move(candidate), name, requester, std::move(origin)});
}

std::optional<Defect> Mapper::refusal(const ElfFile& file) const {
  const std::optional<Defect> defect = file.defect_as_library();
  if (!defect && process_.glibc->refuses_alignment(file)) {
    return Defect::misaligned;
  }
  if (defect || occasion_ == Occasion::start) {
    return defect;
  }
  if (file.has_flag(DF_1_NOOPEN)) {
    return Defect::forbids_dlopen;
  }
  const auto made_stack_executable = [](const Object& object) {
    return !object.path.empty() && object.file->wants_executable_stack();
  };
  const std::string tunables = environment_.get("GLIBC_TUNABLES").value_or("");
  if (process_.glibc->minor_version >= 41 && file.wants_executable_stack() &&
      std::ranges::none_of(process_.objects, made_stack_executable) &&
      !contains_text(tunables, "glibc.rtld.execstack=2")) {
    return Defect::executable_stack;
  }
  return std::nullopt;
}

const std::shared_ptr<const SearchPlan>& Mapper::plan_for(ObjectId requester) {
  if (!plan_ || plan_owner_ != requester) {
    plan_ = std::make_shared<SearchPlan>(plan_search(process_, requester, environment_));
    plan_owner_ = requester;
  }
  return plan_;
}

std::vector<ObjectId> Mapper::map_preloads(std::string_view from_file) {
  Strings names;
  // A set-uid process takes from the variable only set-uid libraries in the default folders, which
  // no distribution ships.
  const std::string variable = process_.secure ? "" : environment_.get("LD_PRELOAD").value_or("");
  std::ranges::for_each(split(variable, " :"), [&](auto name) { names.emplace_back(name); });
  for (const std::string_view line : split(from_file, "\n")) {
    std::ranges::for_each(split(line.substr(0, line.find('#')), " \t:"),
                          [&](auto name) { names.emplace_back(name); });
  }
  std::erase(names, "");

  std::vector<ObjectId> preloads;
  for (const std::string& name : names) {
    if (const std::optional<ObjectId> id = map_preload(name)) {
      preloads.push_back(*id);
    }
  }
  return preloads;
}

std::optional<ObjectId> Mapper::map_preload(const std::string& name) {
  const std::size_t known = process_.objects.size();
  const std::optional<ObjectId> id =
      map(contains(name, '/') ? tokens_of(process_, 0).expand(name).value_or(name) : name, 0);
  if (!id) {
    process_.problems.back().fatal = crashes_loader(process_.problems.back());
  }
  if (id != known) {
    return std::nullopt;
  }
  process_.objects[*id].rule = Rule::preload;
  return id;
}

std::vector<ObjectId> Mapper::map_dependencies(std::vector<ObjectId> scope) {
  std::vector<bool> in_scope(process_.objects.size());
  std::vector<bool> done;
  std::ranges::for_each(scope, [&](ObjectId id) { in_scope[id] = true; });
  // A filtee takes the place of its filter, so each place is looked at until its object is done.
  for (std::size_t next = 0; next < scope.size();) {
    const ObjectId current = scope[next];
    done.resize(process_.objects.size());
    if (done[current]) {
      ++next;
      continue;
    }
    done[current] = true;
    const std::vector<Dependency>& dependencies = process_.file(current).dependencies();
    process_.objects[current].links.reserve(dependencies.size());
    for (std::size_t index = 0; index < dependencies.size(); ++index) {
      const bool is_linked = index < process_.objects[current].links.size();
      const std::optional<ObjectId> id = is_linked ? process_.objects[current].links[index].object
                                                   : map_dependency(dependencies[index], current);
      in_scope.resize(process_.objects.size());
      if (id && !in_scope[*id]) {
        in_scope[*id] = true;
        scope.push_back(*id);
      }
      if (id && dependencies[index].kind != Dependency::Kind::needed) {
        put_before(scope, *id, current);
      }
    }
  }
  return scope;
}

std::optional<ObjectId> Mapper::map_dependency(const Dependency& dependency, ObjectId requester) {
  std::string name(dependency.name);
  // A set-uid process refuses a name with a token; so does the search for the unexpanded name.
  const bool expands = contains(name, '$') && !process_.secure;
  const std::optional<ObjectId> id =
      expands ? map(tokens_of(process_, requester).expand(name).value_or(name), requester)
              : map(name, requester);
  if (!id && dependency.kind == Dependency::Kind::auxiliary &&
      !crashes_loader(process_.problems.back())) {
    process_.problems.pop_back();
  }
  process_.objects[requester].links.push_back({std::move(name), id});
  return id;
}

}  // namespace underpin
