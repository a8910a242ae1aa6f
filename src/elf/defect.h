#pragma once

#include <string_view>

#include "base/names.h"

namespace underpin {

/// Why a file cannot be loaded, whatever else is installed.
enum class Defect {
  // It is no ELF file.
  unreadable,
  folder,
  empty,
  lfs_pointer,
  linker_script,
  web_page,
  text,
  static_archive,
  other_system,
  not_elf,
  // It is a damaged one, or of another kind.
  truncated,
  malformed,
  over_limit,
  big_endian,
  not_linked,
  debug_information,
  // It is whole, but glibc refuses it as a library.
  foreign_header,
  program,
  not_dynamic,
  misaligned,
  unmarked_relr,
  forbids_dlopen,
  executable_stack,
};

/// Each completes a sentence that starts with the file's name.
inline constexpr auto defect_phrases = make_names<Defect>({
    {Defect::unreadable, "cannot be read"},
    {Defect::folder, "is a directory"},
    {Defect::empty, "is empty"},
    {Defect::lfs_pointer, "is a Git LFS pointer, not the real file"},
    {Defect::linker_script, "is a linker script, which only the linker reads"},
    {Defect::web_page, "is a web page"},
    {Defect::text, "is a text file"},
    {Defect::static_archive, "is a static archive"},
    {Defect::other_system, "is built for macOS or Windows"},
    {Defect::not_elf, "is not an ELF file"},
    {Defect::truncated, "is truncated"},
    {Defect::malformed, "is a corrupt ELF file"},
    {Defect::over_limit, "has tables far larger than those of any real ELF file"},
    {Defect::big_endian, "is a big-endian ELF file"},
    {Defect::not_linked, "is an object or core file, not a linked one"},
    {Defect::debug_information, "contains only debug information"},
    {Defect::foreign_header, "has an ELF header for another system or version"},
    {Defect::program, "is a program, not a shared library"},
    {Defect::not_dynamic, "has no dynamic section"},
    {Defect::misaligned, "has segments that are not aligned to pages"},
    {Defect::unmarked_relr, "has packed relocations but does not ask for GLIBC_ABI_DT_RELR"},
    {Defect::forbids_dlopen, "was linked with -z nodlopen, so it cannot be opened at run time"},
    {Defect::executable_stack,
     "asks for an executable stack, which dlopen refuses from glibc 2.41 on"},
});

/// What a file without the ELF magic number is instead.
Defect classify_non_elf(std::string_view content);

/// Thrown within elf/ to give up on a file. ElfFile catches it.
struct DefectFound {
  Defect defect;
};

}  // namespace underpin
