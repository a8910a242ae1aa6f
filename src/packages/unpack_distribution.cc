#include "base/pattern.h"
#include "knowledge/providers.h"
#include "loader/script.h"
#include "packages/unpack.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_description_file = 16'000'000;

bool has_entry(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// A link is meant for a system where every package is installed under /. Its target may be in this
/// prefix or on the system. Left dangling, libX.so would make the linker silently take libX.a.
void redirect_link(const fs::path& link, const fs::path& draft) {
  const fs::path installed_as = "/" / link.lexically_relative(draft);
  const fs::path target = (installed_as.parent_path() / fs::read_symlink(link)).lexically_normal();
  const fs::path unpacked = draft / target.relative_path();
  fs::remove(link);
  fs::create_symlink(has_entry(unpacked) ? unpacked.lexically_relative(link.parent_path()) : target,
                     link);
}

void redirect_pkg_config(const fs::path& file, const fs::path& prefix) {
  std::string text = read_file(file, largest_description_file);
  for (const char* lead : {"=", "-I", "-L"}) {
    text = replace_all(text, format("{}/usr", lead), format("{}{}/usr", lead, prefix));
  }
  write_file(file, text);
}

/// A folder that several packages fill, and in which a program needs the files of its own package.
/// Then it must see the system's there too.
constexpr std::string_view macro_folder = "/usr/share/aclocal";

/// Puts the prefix before each path under /usr that only the packages have.
void redirect_paths(const fs::path& file, const fs::path& draft, const fs::path& prefix) {
  static const Pattern absolute_path(
      R"re([!"'= ;(](?P<path>/usr/(?:include|lib|share|bin)[\w+./-]*))re");
  const std::string original = read_file(file, largest_description_file);
  std::string text;
  std::size_t done = 0;
  while (auto match = absolute_path.search(original, done, original.size())) {
    const std::string& path = match->groups["path"];
    const bool has_moved =
        (!has_entry(path) || path == macro_folder) && has_entry(draft.native() + path);
    text += original.substr(done, match->end - path.size() - done);
    text += has_moved ? prefix.native() + path : path;
    done = match->end;
  }
  if (text += original.substr(done); text != original) {
    const fs::perms mode = fs::status(file).permissions();
    write_file(file, text);
    fs::permissions(file, mode);
  }
}

/// CMake checks that each file of an imported target exists. Those of a package that is installed
/// already are under /usr, and those that are named by their installed path are in the prefix.
void redirect_cmake_package(const fs::path& file, const fs::path& draft, const fs::path& prefix) {
  static const Pattern relative_path(R"(\$\{_IMPORT_PREFIX\}/([\w+./-]+))");
  const std::string original = read_file(file, largest_description_file);
  for (const std::string& name : relative_path.find_all(original)) {
    const fs::path installed = fs::path("/usr/" + name).lexically_normal();
    const fs::path link = draft / installed.relative_path();
    if (is_file(installed) && !has_entry(link) &&
        is_within(real_path(link.parent_path()), real_path(draft))) {
      make_folders(link.parent_path());
      make_symlink_unless_taken(link, installed);
    }
  }
  redirect_paths(file, draft, prefix);
}

std::optional<Shebang> shebang_of(const fs::path& program) {
  int unreadable = 0;
  return Shebang::parse(MappedFile(program, unreadable).bytes());
}

bool is_python_script(const fs::path& program) {
  const Shebang line = shebang_of(program).value_or(Shebang());
  return contains_text(line.interpreter + line.argument, "python3");
}

/// Scripts, and what they read as they start, name their interpreter and their data by path.
bool is_part_of_script(const fs::path& file, const fs::path& draft) {
  if (fs::file_size(file) > largest_description_file) {
    return false;
  }
  return file.parent_path() == draft / "usr/bin"
             ? shebang_of(file).has_value()
             : is_within(file, draft / "usr/share") &&
                   (file.extension() == ".cfg" || file.filename() == "Config.pm");
}

/// Makes the links that the maintainer scripts would, and those to the system's macros.
void add_links(const fs::path& draft) {
  const auto is_own = [&](const fs::path& folder) {
    return is_folder(folder) && is_within(real_path(folder), real_path(draft));
  };
  if (const fs::path programs = draft / "usr/bin"; is_own(programs)) {
    for (const auto& [name, pattern] : alternatives()) {
      for (const fs::path& file : glob_under(programs, pattern)) {
        make_symlink_unless_taken(programs / name, file.filename());
      }
    }
  }
  if (const fs::path macros = draft.native() + std::string(macro_folder); is_own(macros)) {
    for (const fs::path& file : glob_under(macro_folder, "*.m4")) {
      make_symlink_unless_taken(macros / file.filename(), file);
    }
  }
}

/// Python looks for modules beside the script that a symlink leads to. So a script that moves in
/// with its modules needs no PYTHONPATH, which would put them before those of every other Python.
void move_python_scripts_to_their_modules(const fs::path& draft) {
  const fs::path programs = real_path(draft) / "usr/bin";
  const fs::path modules = real_path(draft) / "usr/lib/python3/dist-packages";
  if (!is_folder(modules) || real_path(modules) != modules || real_path(programs) != programs) {
    return;
  }
  for (const std::string& name : list_folder(programs)) {
    if (!fs::is_symlink(programs / name) && is_python_script(programs / name)) {
      const fs::path moved = modules / (name + ".script");
      fs::rename(programs / name, moved);
      fs::create_symlink(moved.lexically_relative(programs), programs / name);
    }
  }
}

void move_from_usr(const fs::path& draft, const fs::path& prefix) {
  Paths cmake_files;
  Paths scripts;
  walk_files(
      draft, SIZE_MAX, [](const fs::path&) { return true; },
      [&](const fs::path& file) {
        if (fs::is_symlink(file)) {
          redirect_link(file, draft);
        } else if (file.extension() == ".pc") {
          redirect_pkg_config(file, prefix);
        } else if (file.extension() == ".cmake") {
          cmake_files.push_back(file);
        } else if (is_part_of_script(file, draft)) {
          scripts.push_back(file);
        }
      });
  for (const fs::path& file : cmake_files) {
    redirect_cmake_package(file, draft, prefix);
  }
  for (const fs::path& file : scripts) {
    redirect_paths(file, draft, prefix);
  }
  add_links(draft);
  move_python_scripts_to_their_modules(draft);
}

}  // namespace

void unpack_debs(const Paths& archives, const fs::path& draft, const fs::path& prefix) {
  for (const fs::path& archive : archives) {
    ArchiveReader deb(ByteSource::of_file(archive), ArchiveReader::Format::ar);
    if (!deb.find("data.tar*")) {
      throw Error(format("cannot unpack {}: it has no data.tar", archive.filename()));
    }
    ArchiveReader(deb).unpack_into(draft);
  }
  move_from_usr(draft, prefix);
}

void unpack_rpms(const Paths& archives, const fs::path& draft, const fs::path& prefix) {
  for (const fs::path& archive : archives) {
    ArchiveReader(ByteSource::of_file(archive), ArchiveReader::Format::rpm).unpack_into(draft);
  }
  move_from_usr(draft, prefix);
}

}  // namespace underpin
