#include "packages/file_index.h"

#include "packages/package.h"

namespace underpin {
namespace {

constexpr std::string_view index_signature = "underpin-file-index 5 ";
constexpr std::string_view module_lead = "import ";
constexpr std::size_t fields_of_a_record = 4;

/// Where a file is filed in the index.
struct IndexKey {
  std::string name;
  std::string_view folder;
};

bool is_worth_indexing(std::string_view folder, std::string_view name) {
  if (folder.starts_with("usr/")) {
    folder.remove_prefix(4);
  }
  if (name.ends_with(".pc") || name.ends_with("Config.cmake") || name.ends_with("-config.cmake")) {
    return folder.starts_with("lib") ||
           (folder.starts_with("share/") && !folder.starts_with("share/doc"));
  }
  if (name.ends_with(".pm") || name.ends_with(".m4")) {
    return contains_text(folder, "/perl") || folder == "share/aclocal";
  }
  if (name.ends_with(".mod") && contains_text(folder, "/fortran/")) {
    return true;
  }
  if (folder.starts_with("lib")) {
    const bool is_library = contains_text(name, ".so") || name.ends_with(".a");
    return (is_library || folder.ends_with("/include")) && std::ranges::count(folder, '/') <= 3;
  }
  return folder == "bin" || folder == "sbin" || folder.starts_with("include");
}

/// For the file of a top-level module of Python 3, or of a module directly in such a package.
std::optional<IndexKey> module_key(std::string_view path) {
  if ((!path.starts_with("usr/lib/python3") && !path.starts_with("usr/lib64/python3")) ||
      (!path.ends_with(".py") && !path.ends_with(".so"))) {
    return std::nullopt;
  }
  const std::vector<std::string_view> parts = split(path, "/");
  auto first = parts.begin() + 3;
  if (first != parts.end() && (first->ends_with("-packages") || *first == "lib-dynload")) {
    ++first;
  }
  Strings names(first, parts.end() - (first != parts.end() && parts.back() == "__init__.py"));
  if (names.empty() || names.size() > 2) {
    return std::nullopt;
  }
  names.back() = names.back().substr(0, names.back().find('.'));
  return IndexKey{std::string(module_lead) + join(names, "."),
                  path.substr(0, static_cast<std::size_t>(first->data() - path.data()) - 1)};
}

std::optional<IndexKey> key_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) {
    return std::nullopt;
  }
  std::optional<IndexKey> key = module_key(path);
  if (!key && is_worth_indexing(path.substr(0, slash), path.substr(slash + 1))) {
    key = {std::string(path.substr(slash + 1)), path.substr(0, slash)};
  }
  const bool fits_a_record = key && !contains(path, '\t') && !contains(path, '\n');
  return fits_a_record && !contains_text(path, "../") ? key : std::nullopt;
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

/// `lines` from the first one that is not less than `key`.
std::string_view lower_bound_line(std::string_view lines, std::string_view key) {
  std::size_t low = 0;
  std::size_t high = lines.size();
  while (low < high) {
    const std::size_t start = lines.substr(0, low + ((high - low) / 2)).rfind('\n') + 1;
    const std::string_view line = first_line(lines.substr(start));
    if (line < key) {
      low = std::min(start + line.size() + 1, lines.size());
    } else {
      high = start;
    }
  }
  return lines.substr(low);
}

}  // namespace

bool FileIndex::Builder::wants(std::string_view path) { return key_of(path).has_value(); }

void FileIndex::Builder::add(std::string_view path, const PackageBuild& package) {
  const std::optional<IndexKey> key = key_of(path);
  if (key && is_plain_name(package.name) &&
      (package.version.empty() || is_plain_name(package.version))) {
    records_.push_back(format("{}\t{}\t{}\t{}{}\n", key->name, key->folder, package.name,
                              package.is_default ? "" : "=", package.version));
  }
}

FileIndex FileIndex::Builder::write(const fs::path& file, std::string_view stamp) && {
  std::ranges::sort(records_);
  records_.erase(std::ranges::unique(records_).begin(), records_.end());
  write_file(file, format("{}{}\n", index_signature, stamp) + join(records_, ""));
  return open(file).value();
}

std::optional<FileIndex> FileIndex::open(const fs::path& file) {
  int unreadable = 0;
  FileIndex index(MappedFile(file, unreadable));
  const std::string_view text = index.file_.bytes();
  if (!text.starts_with(index_signature) || !text.ends_with('\n')) {
    return std::nullopt;
  }
  index.stamp_ = first_line(text).substr(index_signature.size());
  index.records_ = text.substr(first_line(text).size() + 1);
  return index;
}

std::vector<PackagedFile> FileIndex::find(const fs::path& name) const {
  const std::string inner_folders = name.has_parent_path() ? '/' + name.parent_path().native() : "";
  std::vector<PackagedFile> found;
  for (const std::string_view record : records_starting(name.filename().native() + '\t')) {
    auto fields = split(record, "\t");
    if (fields.size() == fields_of_a_record && fields[1].ends_with(inner_folders)) {
      fields[1].remove_suffix(inner_folders.size());
      const bool is_default = !fields[3].starts_with('=');
      fields[3].remove_prefix(is_default ? 0 : 1);
      found.push_back({fields[1], {std::string(fields[2]), std::string(fields[3]), is_default}});
    }
  }
  return found;
}

std::vector<PackagedFile> FileIndex::find_module(std::string_view module) const {
  return find(
      format("{}{}", module_lead, module.substr(0, module.find('.', module.find('.') + 1))));
}

Strings FileIndex::names_starting(std::string_view start) const {
  Strings names;
  for (const std::string_view record : records_starting(start)) {
    append_once(names, std::string(record.substr(0, record.find('\t'))));
  }
  return names;
}

std::vector<std::string_view> FileIndex::records_starting(std::string_view start) const {
  std::vector<std::string_view> found;
  for (std::string_view rest = lower_bound_line(records_, start);
       !rest.empty() && rest.starts_with(start); rest.remove_prefix(found.back().size() + 1)) {
    found.push_back(first_line(rest));
  }
  return found;
}

}  // namespace underpin
