#include "pins/pin_store.h"

#include "system/logged_run.h"
#include "system/private_files.h"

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
  std::optional<BuildInputs> inputs = stored_inputs_of(entry);
  if (inputs) {
    inputs->hash_passed_on();
  }
  return inputs;
}

std::optional<BuildInputs> PinStore::stored_inputs_of(const std::string& entry) const {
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

void PinStore::remove_old_secrets() const {
  for (const char* kind : {"logs/*", "work/*"}) {
    std::ranges::for_each(glob_under(root_, kind), make_private);
  }
  for (const std::string& entry : entries()) {
    BuildInputs inputs = stored_inputs_of(entry).value_or(BuildInputs());
    const Secrets secrets = inputs.hash_passed_on();
    if (!secrets.empty() && is_writable(prefix(entry))) {
      if (is_writable(log(entry))) {
        hide_secrets_in(log(entry), secrets);
      }
      write_file(inputs_file(prefix(entry)), inputs.text());
    }
  }
}

std::unique_ptr<InUseMark> PinStore::mark_in_use() const {
  return is_folder(root_) && !is_writable(root_) ? nullptr : std::make_unique<InUseMark>(root_);
}

Paths PinStore::contents() const {
  Paths all;
  for (const char* kind : {"entries/*", "sources/*", "work/*"}) {
    std::ranges::copy(glob_under(root_, kind), std::back_inserter(all));
  }
  return all;
}

Paths PinStore::needed_by(const fs::path& prefix) const {
  Paths needed;
  for (const auto inputs = inputs_of(prefix.filename()).value_or(BuildInputs());
       const auto& [label, value] : inputs.values) {
    if (label.starts_with("dependency ")) {
      needed.push_back(this->prefix(value));
    } else if (label == "source") {
      for (const std::string_view hash : words(value)) {
        needed.push_back(source(std::string(hash)));
      }
    }
  }
  return needed;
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

}  // namespace underpin
