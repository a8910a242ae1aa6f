#include "loader/provider_index.h"

#include <set>

namespace underpin {
namespace {

/// These take about as long as indexing the symbols of a large framework.
constexpr std::size_t library_checks_before_indexing = 300'000;

std::vector<std::string_view> soname_in(const ElfFile& file) { return {file.soname()}; }

std::vector<std::string_view> exports_in(const ElfFile& file) {
  std::vector<std::string_view> names;
  file.symbols().for_each_export([&](const Export& one) { names.push_back(one.name); });
  return names;
}

}  // namespace

ProviderIndex::ProviderIndex(LibraryFiles& files, Kind kind, Strings paths)
    : files_(files),
      paths_(std::move(paths)),
      checks_before_indexing_(kind == Kind::libraries ? library_checks_before_indexing : 1),
      sonames_{soname_in},
      exports_{exports_in} {}

void ProviderIndex::add(std::string path) {
  const std::scoped_lock held(lock_);
  paths_.push_back(std::move(path));
}

std::size_t ProviderIndex::size() const {
  const std::scoped_lock held(lock_);
  return paths_.size();
}

Strings ProviderIndex::may_solve(const Problem& problem) {
  if (const auto* library = std::get_if<MissingLibrary>(&problem.what)) {
    return look_up(sonames_, {library->name});
  }
  const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
  return symbol != nullptr ? may_define({symbol->name}) : Strings();
}

Strings ProviderIndex::may_define(const std::vector<std::string_view>& symbols) {
  return look_up(exports_, symbols);
}

Strings ProviderIndex::look_up(Index& index, const std::vector<std::string_view>& names) {
  const std::scoped_lock held(lock_);
  if (checks_before_indexing_ > 0) {
    checks_before_indexing_ -= std::min(checks_before_indexing_, paths_.size());
    return paths_;
  }
  update(index);
  std::set<std::size_t> places(index.unreadable.begin(), index.unreadable.end());
  for (const std::string_view name : names) {
    for (auto [one, end] = index.places.equal_range(HashedName(name).hash); one != end; ++one) {
      places.insert(one->second);
    }
  }
  Strings found;
  for (const std::size_t place : places) {
    found.push_back(paths_[place]);
  }
  return found;
}

void ProviderIndex::update(Index& index) {
  for (; index.files_read < paths_.size(); ++index.files_read) {
    const std::shared_ptr<const ElfFile> file = files_.open_once(paths_[index.files_read]);
    try {
      for (const std::string_view name : index.names_in(*file)) {
        index.places.emplace(HashedName(name).hash, index.files_read);
      }
    } catch (const Error&) {  // too many to list, and yet each can be looked up
      index.unreadable.push_back(index.files_read);
    }
  }
}

}  // namespace underpin
