#include "pins/pin_store.h"

#include "base/toml.h"
#include "system/hash.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_record = 16'000'000;

}  // namespace

PinStore::PinStore(const Environment& environment) : root_(environment.cache_folder() / "pins/v1") {
  if (root_.native().find_first_of(":;,$") != std::string::npos) {
    throw Error(
        format("no library under {} could be found at run time; set XDG_CACHE_HOME to a path "
               "without `:`, `;`, `,` or `$`",
               root_));
  }
}

Strings PinStore::entries() const {
  Strings names = list_folder(root_ / "entries");
  std::erase_if(names, [&](const std::string& name) { return !has(name); });
  return names;
}

std::optional<BuildInputs> PinStore::inputs_of(const std::string& entry) const {
  try {
    return BuildInputs::parse(read_file(inputs_file(prefix(entry)), largest_record));
  } catch (const Error&) {
    return std::nullopt;
  }
}

void PinStore::add(const std::string& entry, const fs::path& draft,
                   const BuildInputs& inputs) const {
  write_file(inputs_file(draft), inputs.text());
  make_folders(root_ / "entries");
  std::error_code failure;
  fs::rename(draft, prefix(entry), failure);
  if (failure) {
    throw os_error("create", prefix(entry), failure.value());
  }
}

void PinStore::hold(const fs::path& holder, const Strings& entries) const {
  if (held_by(holder) == entries) {
    return;
  }
  Strings quoted;
  std::ranges::transform(entries, std::back_inserter(quoted), toml_quote);
  make_folders(root_ / "holders");
  write_file(record_of(holder), format("holder = {}\nentries = [{}]\n", toml_quote(holder.native()),
                                       join(quoted, ", ")));
}

Strings PinStore::held_by(const fs::path& holder) const {
  try {
    return TomlTable::parse(read_file(record_of(holder), largest_record), "").texts("entries");
  } catch (const Error&) {
    return {};
  }
}

std::map<fs::path, Paths> PinStore::holders() const {
  std::map<fs::path, Paths> by_entry;
  for (const fs::path& file : glob_under(root_, "holders/*")) {
    if (file.has_extension()) {
      continue;  // still being written
    }
    const TomlTable record = TomlTable::parse(read_file(file, largest_record), file.native());
    for (const std::string& entry :
         is_file(record.text("holder")) ? record.texts("entries") : Strings()) {
      by_entry[prefix(entry)].emplace_back(record.text("holder"));
    }
  }
  return by_entry;
}

Paths PinStore::contents() const {
  Paths all;
  for (const char* kind : {"entries/*", "sources/*", "work/*"}) {
    std::ranges::copy(glob_under(root_, kind), std::back_inserter(all));
  }
  return all;
}

Paths PinStore::sources_of(const fs::path& prefix) const {
  const std::string hashes = inputs_of(prefix.filename()).value_or(BuildInputs()).values["source"];
  Paths archives;
  for (const std::string_view hash : words(hashes)) {
    archives.push_back(source(std::string(hash)));
  }
  std::erase_if(archives, std::not_fn(is_file));
  return archives;
}

void PinStore::remove(const Paths& unused) const {
  for (const fs::path& path : unused) {
    const FileLock held(lock(path.filename()));
    remove_tree(inputs_file(path));  // first, so that no half of an entry counts as one
    remove_tree(path);
    if (!has(path.filename())) {
      remove_tree(log(path.filename()));
    }
    remove_tree(held.path());
  }
}

fs::path PinStore::record_of(const fs::path& holder) const {
  return root_ / "holders" / short_hash(holder.native());
}

}  // namespace underpin
