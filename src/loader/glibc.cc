#include "loader/glibc.h"

#include <charconv>

namespace underpin {
namespace {

/// Constant strings lie in the segments that cannot be written. Code comes first in the file, so
/// looking from the back saves reading it.
std::vector<Bytes> constant_data(const ElfFile& file) {
  std::vector<Bytes> found;
  for (const Elf64_Phdr& segment : file.image().segments()) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0) {
      found.insert(found.begin(), file.content().slice(segment.p_offset, segment.p_filesz));
    }
  }
  return found;
}

int number_after(std::string_view text, std::string_view prefix) {
  int number = 0;
  if (const std::size_t at = text.find(prefix); at != std::string_view::npos) {
    const std::string_view digits = text.substr(at + prefix.size());
    std::from_chars(digits.begin(), digits.end(), number);
  }
  return number;
}

bool has_constant(const std::vector<Bytes>& constants, std::string_view text) {
  return std::ranges::any_of(constants,
                             [&](Bytes data) { return contains_text(data.view(), text); });
}

/// From the --version text of the loader or the C library. Without one, the newest symbol version
/// is a lower bound.
int read_minor_version(const ElfFile& file, const std::vector<Bytes>& constants) {
  for (const Bytes data : constants) {
    if (const int minor = number_after(data.view(), "release version 2.")) {
      return minor;
    }
  }
  int minor = 0;
  for (const SymbolVersion& version : file.versions().defined()) {
    minor = std::max(minor, number_after(version.name, "GLIBC_2."));
  }
  return minor;
}

bool is_library_folder(std::string_view text) {
  return text.starts_with('/') && text.ends_with('/') && contains_text(text, "/lib") &&
         std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f; });
}

/// The default folders are one run of strings, each with a final slash: "/lib64/\0/usr/lib64/\0".
Strings read_default_folders(const std::vector<Bytes>& constants) {
  constexpr std::size_t longest = 512;
  constexpr std::string_view last_slash("/\0", 2);
  for (const Bytes data : constants) {
    const std::string_view all = data.view();
    for (auto end = all.find(last_slash); end != std::string_view::npos;
         end = all.find(last_slash, end + 1)) {
      std::size_t start = end;
      while (start > 0 && end - start < longest && all[start - 1] > ' ') {
        --start;
      }
      Strings folders;
      for (start = all.find('/', start); is_library_folder(data.text(start));) {
        const std::string_view folder = data.text(start);
        folders.emplace_back(folder.substr(0, folder.size() - 1));
        start += folder.size() + 1;
      }
      if (!folders.empty()) {
        return folders;
      }
    }
  }
  return {};
}

/// $LIB is the first default folder from its "lib" on: lib64, or Debian's lib/x86_64-linux-gnu.
std::string lib_token(const std::string& first_folder) {
  return first_folder.substr(first_folder.rfind("/lib") + 1);
}

std::string platform_token(const Glibc& glibc, const Cpu& cpu) {
  if (glibc.architecture == architectures::x86_64) {
    return cpu.is_intel && cpu.x86_64_level >= 3 ? "haswell" : "x86_64";
  }
  return glibc.architecture == architectures::x86_32 ? "i686" : "aarch64";
}

/// Before 2.37, every selection from these names, in this order, is a subfolder.
Strings legacy_capabilities(const Glibc& glibc, const Cpu& cpu) {
  Strings names = {"tls", glibc.platform};
  if (glibc.architecture == architectures::x86_64) {
    if (cpu.is_intel && cpu.x86_64_level >= 4) {
      names.emplace_back("avx512_1");
    }
    names.emplace_back("x86_64");
  } else if (glibc.architecture == architectures::x86_32) {
    names.emplace_back("sse2");
  } else if (cpu.arm_atomics) {
    names.emplace_back("atomics");
  }
  return names;
}

Strings tuned_subfolders_of(const Glibc& glibc, const Cpu& cpu, bool has_level_folders) {
  Strings subfolders;
  for (int level = cpu.x86_64_level; has_level_folders && level >= 2; --level) {
    subfolders.push_back(format("glibc-hwcaps/x86-64-v{}", level));
  }
  const Strings names = glibc.minor_version < 37 ? legacy_capabilities(glibc, cpu) : Strings();
  for (unsigned selection = (1U << names.size()) - 1; selection != 0; --selection) {
    Strings selected;
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (((selection >> (names.size() - 1 - index)) & 1) != 0) {
        selected.push_back(names[index]);
      }
    }
    append_once(subfolders, join(selected, "/"));
  }
  return subfolders;
}

}  // namespace

std::optional<Glibc> Glibc::read(const ElfFile& interpreter, const Cpu& cpu,
                                 std::optional<Kernel> kernel) {
  if (!interpreter.versions().defines("GLIBC_PRIVATE")) {
    return std::nullopt;
  }
  const std::vector<Bytes> constants = constant_data(interpreter);
  Glibc glibc{*interpreter.architecture(), read_minor_version(interpreter, constants),
              read_default_folders(constants)};
  if (glibc.default_folders.empty()) {
    return std::nullopt;
  }
  glibc.lib = lib_token(glibc.default_folders.front());
  glibc.platform = platform_token(glibc, cpu);
  // 2.33 brought both the marks and the subfolders for CPU levels. RHEL 8's 2.28 has only the
  // latter.
  const bool is_x86_64 = glibc.architecture == architectures::x86_64;
  if (is_x86_64 && glibc.minor_version >= 33) {
    glibc.cpu_level = cpu.x86_64_level;
  }
  glibc.tuned_subfolders =
      tuned_subfolders_of(glibc, cpu, is_x86_64 && has_constant(constants, "glibc-hwcaps"));
  if (glibc.minor_version <= 35) {
    glibc.kernel = kernel;
  }
  if (glibc.architecture == architectures::aarch64 && cpu.arm_page_size > Cpu().arm_page_size) {
    glibc.large_page_size = cpu.arm_page_size;
  }
  return glibc;
}

void Glibc::take_version_from(const ElfFile& libc) {
  const int minor = read_minor_version(libc, constant_data(libc));
  if (libc.architecture() == architecture && minor < first_that_tells_version) {
    minor_version = std::max(minor_version, minor);
  }
}

bool Glibc::refuses_abi_tag(const ElfFile& library) const {
  // The loader has given up on a bad header before it reads the notes.
  return kernel && library.architecture() == architecture && !library.defect() &&
         kernel_in_abi_tag(library.image()) > kernel &&
         library.defect_as_library() != Defect::foreign_header;
}

bool Glibc::refuses_alignment(const ElfFile& library) const {
  // Before 2.35, the alignment that a segment states had to fit too.
  return large_page_size &&
         std::ranges::any_of(library.image().segments(), [&](const Elf64_Phdr& segment) {
           return segment.p_type == PT_LOAD &&
                  ((segment.p_vaddr - segment.p_offset) % *large_page_size != 0 ||
                   (minor_version < 35 && segment.p_align % *large_page_size != 0));
         });
}

std::optional<std::string> standard_interpreter(const Architecture& architecture) {
  if (architecture == architectures::x86_64) {
    return "/lib64/ld-linux-x86-64.so.2";
  }
  if (architecture == architectures::x86_32) {
    return "/lib/ld-linux.so.2";
  }
  if (architecture == architectures::aarch64) {
    return "/lib/ld-linux-aarch64.so.1";
  }
  return std::nullopt;
}

}  // namespace underpin
