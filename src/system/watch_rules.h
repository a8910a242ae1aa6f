#pragma once

#include <elf.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>

/// Which programs may load the watcher. underpin asks for the first one, and the watcher for all
/// that follow. That may be between vfork and exec, so nothing here allocates or throws.
namespace underpin::watch {

#ifdef __aarch64__
inline constexpr std::string_view glibc_loader = "/lib/ld-linux-aarch64.so.1";
#else
inline constexpr std::string_view glibc_loader = "/lib64/ld-linux-x86-64.so.2";
#endif

inline std::string_view base_name(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

/// Most processes of a configure script are of the first kind, which search for nothing. The second
/// kind study other programs and must see them as they are, or take away their right to our
/// library.
inline bool is_left_alone(std::string_view program) {
  static constexpr auto plain = std::to_array<std::string_view>(
      {"ar",   "as",      "awk",    "basename", "cat",   "chmod",  "cmp",  "cp",    "cut", "date",
       "diff", "dirname", "echo",   "egrep",    "expr",  "gawk",   "grep", "head",  "ln",  "ls",
       "mawk", "mkdir",   "mktemp", "mv",       "nm",    "ranlib", "rm",   "rmdir", "sed", "sleep",
       "sort", "tail",    "touch",  "tr",       "uname", "uniq",   "wc"});
  static constexpr auto special = std::to_array<std::string_view>(
      {"capsh", "compute-sanitizer", "cuda-gdb", "gdb", "lldb", "ltrace", "ncu", "nsys", "perf",
       "rr", "setpriv", "strace", "valgrind"});
  return std::ranges::count(plain, base_name(program)) +
             std::ranges::count(special, base_name(program)) >
         0;
}

/// With such a variable, the user has their own plans for the loader.
inline bool forbids_watching(std::string_view variable) {
  return variable.starts_with("LD_PRELOAD=") || variable.starts_with("LD_AUDIT=") ||
         variable.starts_with("LD_DEBUG=") || variable.starts_with("LD_TRACE_");
}

class ProgramFile {
 public:
  explicit ProgramFile(const char* path)
      : file_(static_cast<int>(
            syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY))) {}
  ProgramFile(const ProgramFile&) = delete;
  ProgramFile& operator=(const ProgramFile&) = delete;
  ~ProgramFile() {
    if (file_ >= 0) {
      syscall(SYS_close, file_);
    }
  }

  bool is_ordinary() const {
    struct stat status{};
    return file_ >= 0 && syscall(SYS_fstat, file_, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_mode & (S_ISUID | S_ISGID)) == 0;
  }

  /// What lies beyond the end of the file is zero.
  template <typename Value>
  Value read(std::uint64_t offset) const {
    Value value{};
    syscall(SYS_pread64, file_, &value, sizeof value, offset);
    return value;
  }

  using Text = std::array<char, 256>;

  Text text(std::uint64_t offset) const {
    Text bytes = read<Text>(offset);
    bytes.back() = '\0';
    return bytes;
  }

 private:
  int file_;
};

using Segments = std::array<Elf64_Phdr, 24>;

/// AddressSanitizer refuses to start unless it is the first library.
inline bool starts_with_sanitizer(const ProgramFile& file, const Segments& segments,
                                  const Elf64_Phdr& dynamic) {
  const auto entries = file.read<std::array<Elf64_Dyn, 128>>(dynamic.p_offset);
  const auto* end = std::ranges::find(entries, DT_NULL, &Elf64_Dyn::d_tag);
  const auto* first = std::ranges::find(entries.begin(), end, DT_NEEDED, &Elf64_Dyn::d_tag);
  const auto* names = std::ranges::find(entries.begin(), end, DT_STRTAB, &Elf64_Dyn::d_tag);
  if (first == end || names == end) {
    return true;  // it cannot be ruled out
  }
  const std::uint64_t address = names->d_un.d_ptr + first->d_un.d_val;
  return std::ranges::none_of(segments, [&](const Elf64_Phdr& segment) {
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) {
      return false;
    }
    const ProgramFile::Text text = file.text(address - segment.p_vaddr + segment.p_offset);
    const std::string_view name = text.data();
    return name.find("san.so") == std::string_view::npos && !name.starts_with("libclang_rt.");
  });
}

inline bool is_plain_glibc_program(const ProgramFile& file) {
  const auto header = file.read<Elf64_Ehdr>(0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phnum > Segments().size()) {
    return false;
  }
  auto segments = file.read<Segments>(header.e_phoff);
  std::fill(segments.begin() + header.e_phnum, segments.end(), Elf64_Phdr{});
  const auto* loader = std::ranges::find(segments, PT_INTERP, &Elf64_Phdr::p_type);
  const auto* dynamic = std::ranges::find(segments, PT_DYNAMIC, &Elf64_Phdr::p_type);
  return loader != segments.end() && dynamic != segments.end() &&
         file.text(loader->p_offset).data() == glibc_loader &&
         !starts_with_sanitizer(file, segments, *dynamic);
}

/// True only if the watcher is sure to load into the program, and so to take LD_PRELOAD away again.
/// Any other loader would complain, and a static program would pass the variable on.
inline bool can_watch(const char* program, int scripts_allowed = 2) {
  rlimit memory{};
  if (is_left_alone(program) || getrlimit(RLIMIT_AS, &memory) != 0 ||
      memory.rlim_cur != RLIM_INFINITY) {
    return false;
  }
  const ProgramFile file(program);
  if (!file.is_ordinary()) {
    return false;
  }
  ProgramFile::Text start = file.text(0);
  const std::string_view text = start.data();
  if (text.starts_with(ELFMAG)) {
    return is_plain_glibc_program(file);
  }
  const std::size_t begin = text.find_first_not_of(" \t", 2);
  const std::size_t end = text.find_first_of(" \t\n", begin);
  if (!text.starts_with("#!") || end == std::string_view::npos || scripts_allowed == 0) {
    return false;
  }
  start[end] = '\0';
  return can_watch(&start[begin], scripts_allowed - 1);
}

}  // namespace underpin::watch
