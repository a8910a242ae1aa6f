#include "provides/meaning.h"

#include "knowledge/compatibility.h"
#include "knowledge/mpi.h"
#include "knowledge/providers.h"
#include "machine/mpi_abi.h"
#include "supply/cuda_release.h"
#include "system/files.h"

namespace underpin {
namespace {

void require_readable(const ElfFile& file, const fs::path& path) {
  if (file.open_error() != 0) {
    throw os_error("read", path, file.open_error());
  }
  if (file.defect()) {
    throw Error(format("--for takes a program or a shared library, and {} {}", path,
                       defect_phrases.of(*file.defect())));
  }
}

/// The file's own tables say from which library it wants the version.
void narrow_tag(Meaning& meaning, const ElfFile& file, const fs::path& user) {
  const std::vector<SymbolVersion>& needed = file.versions().needed();
  const auto version = std::ranges::find(needed, meaning.tag, &SymbolVersion::name);
  if (version == needed.end()) {
    meaning.notes.push_back(format("{} does not itself need {}", user, meaning.tag));
  } else {
    meaning.need.name = fs::path(version->file).filename();
  }
}

void narrow_mpi(Meaning& meaning, const ElfFile& file, const fs::path& user) {
  const MpiAbi wanted = mpi_abi_wanted_by(file);
  if (!meaning.need.mpi_abi.empty() || !contains(file.needed(), meaning.need.name) ||
      std::ranges::count(meaning.upstream, wanted.name, &Upstream::mpi_abi) == 0 ||
      wanted.name.empty()) {
    return;
  }
  meaning.need.mpi_abi = wanted.name;
  meaning.notes.push_back(format("{} needs the {} ABI: {}", user, wanted.name, wanted.reason));
  std::erase_if(meaning.upstream,
                [&](const Upstream& each) { return each.mpi_abi != wanted.name; });
}

/// NVIDIA's wheels end in -cu11 or -cu12. From CUDA 13 on, those of the toolkit have no ending.
void narrow_cuda(Meaning& meaning, const fs::path& user) {
  const auto cuda = meaning.upstream.empty() ? std::nullopt : cuda_used_by(user);
  for (Upstream& upstream : meaning.upstream) {
    if (!cuda || upstream.pip.size() < 2) {
      continue;
    }
    const std::string& major = cuda->major;
    std::erase_if(upstream.pip, [&](const std::string& requirement) {
      return contains_text(requirement, "-cu1") ? !contains_text(requirement, "-cu" + major)
                                                : version_less(major, "13");
    });
    upstream.note = format("{} {}, so it is built for CUDA {}", user, cuda->evidence, major);
  }
}

void narrow_by_user(Meaning& meaning, const fs::path& user) {
  const ElfFile file(user);
  require_readable(file, user);
  Need& need = meaning.need;
  if (need.kind != Need::Kind::library) {
    return;
  }
  if (!meaning.tag.empty()) {
    narrow_tag(meaning, file, user);
  } else if (!contains(file.needed(), need.name)) {
    meaning.notes.push_back(
        format("{} does not itself need {}; it needs {}", user, need.name,
               file.needed().empty() ? "no library" : join_first(file.needed(), 8)));
  } else {
    need.companions = file.needed();
    std::erase(need.companions, need.name);
  }
  need.importers = {real_path(user)};
  narrow_mpi(meaning, file, user);
  narrow_cuda(meaning, user);
  if (file.architecture() != Architecture::native()) {
    meaning.packages_apply = false;
    meaning.notes.push_back(format("{} is built for {}, so this machine's packages do not fit it",
                                   user, file.architecture().value().name()));
  }
}

void add_notes_of_knowledge(Meaning& meaning) {
  for (const Upstream& upstream : meaning.upstream) {
    meaning.notes.push_back(upstream.note);
    if (upstream.project == "glibc" && !upstream.first.empty()) {
      meaning.notes.push_back(systems_with_glibc(upstream.first));
    }
  }
  const Need& need = meaning.need;
  if (need.name.empty()) {
    meaning.notes.push_back(
        "underpin does not know this version tag; to find its library, add `--for FILE` with a "
        "file that needs it");
  }
  if (need.mpi_abi.empty() && mpi_meanings(need.name).size() > 1) {
    meaning.notes.push_back(
        "two ABIs share this soname, and one cannot replace the other: the program crashes. To "
        "find out which one a file needs, add `--for FILE`");
  }
  if (need.kind == Need::Kind::cmake_package) {
    if (const auto sought = sought_by_find_module(need.name)) {
      meaning.notes.push_back(
          format("CMake's own Find{} looks for {}", need.name, sought->label()));
    }
  }
  const Provider provider = provider_of(need);
  meaning.notes.insert(meaning.notes.end(), {provider.advice, provider.hint});
  std::erase(meaning.notes, "");
}

}  // namespace

Meaning meaning_of(const Reading& reading, const fs::path& user) {
  Meaning meaning{reading};
  if (reading.tag.empty()) {
    meaning.upstream = upstream_of(reading.need);
  } else if (const auto known = version_tag_meaning(reading.tag)) {
    meaning.upstream = {known->upstream};
  }
  if (const auto abis = mpi_meanings(reading.need.name); abis.size() == 1) {
    meaning.need.mpi_abi = abis.front().abi;
  }
  if (!user.empty()) {
    narrow_by_user(meaning, user);
  }
  add_notes_of_knowledge(meaning);
  return meaning;
}

}  // namespace underpin
