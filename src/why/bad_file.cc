// A file that is there and cannot be used: a library, a program or its interpreter.

#include "why/load_context.h"

namespace underpin {
namespace {

Remedy remedy_for_defect(Defect defect) {
  switch (defect) {
    case Defect::lfs_pointer:
      return {"fetch the real file, in its repository", "git lfs pull"};
    case Defect::linker_script:
    case Defect::static_archive:
      return {"load the shared library by its versioned name; this file is for the linker"};
    case Defect::empty:
    case Defect::truncated:
    case Defect::web_page:
      return {"download or build it again, and check that the disk is not full"};
    case Defect::text:
      return {
          "if it should be a symlink, unpack or check it out again with a tool that keeps "
          "symlinks"};
    case Defect::other_system:
      return {"get a build for Linux"};
    case Defect::executable_stack:
      return {
          "link it again with -Wl,-z,noexecstack, or clear the flag with "
          "`patchelf --clear-execstack`"};
    case Defect::misaligned:
      return {"link it again with -Wl,-z,max-page-size=65536, or get a build for this page size"};
    case Defect::forbids_dlopen:
      return {"link the program against it, or preload it"};
    default:
      return {"replace it with a working copy, or remove it from the search path"};
  }
}

}  // namespace

Finding finding_for(const LoadContext& context, ObjectId user, const BrokenFile& broken) {
  const Candidate& file = broken.candidate;
  Finding finding{Cause::broken_library, fs::path(file.path).filename(), Severity::error,
                  format("{} {}", context.shown(file.path), defect_phrases.of(broken.defect))};
  if (file.file->open_error() == 0) {
    finding.observe(format("it has {}", counted(file.file->content().size(), "byte")));
  }
  finding.remedies.push_back(remedy_for_defect(broken.defect));
  if (contains(broken.name, '/') || !context.process.glibc) {
    return finding;
  }
  finding.observe(context.needed_by(user));
  finding.observe(format("it was found through {}, and the loader stops searching there",
                         context.rule_text(file.rule, file.rule_owner)));
  for (const fs::path& copy : context.other_copies(user, broken.name)) {
    if (context.loader.files().open(copy) != file.file && !context.objection(copy, user)) {
      finding.observe(format("{} is a working copy; you can use it if it is the same release",
                             context.shown(copy)));
      if (const auto removal = context.remove_from_variable(file)) {
        finding.remedies.push_back(*removal);
      }
      break;
    }
  }
  return finding;
}

Finding finding_for(const LoadContext& context, ObjectId user, const MissingInterpreter& missing) {
  const ElfFile& file = *missing.file;
  std::string state = "cannot be executed (permission denied)";
  if (file.open_error() == ENOENT) {
    state = "is missing";
  } else if (file.defect()) {
    state = defect_phrases.of(*file.defect());
  } else if (context.root().is_program(missing.path)) {
    state = "is built for " + file.architecture()->name();
  }
  Finding finding{Cause::missing_interpreter, missing.path, Severity::error,
                  format("the loader {} {}", missing.path, state)};
  finding.observe(context.needed_by(user));
  if (file.open_error() == ENOENT && !context.process.objects[0].path.empty()) {
    finding.observe("a shell then says that the program itself is not found");
  }
  if (contains_text(missing.path, "ld-musl")) {
    finding.remedies.push_back({"it is built for musl, as on Alpine: use a build for glibc"});
  } else if (missing.path == standard_interpreter(architectures::x86_32)) {
    finding.remedies.push_back({"install the 32-bit C library, or use a 64-bit build"});
  } else {
    finding.remedies.push_back({"install that loader, or use a build made for this system"});
  }
  return finding;
}

Finding finding_for(const LoadContext& context, ObjectId user, const CpuTooOld& cpu) {
  const std::string own = format("x86-64-v{}", context.process.glibc->cpu_level.value_or(1));
  Finding finding{Cause::illegal_instruction, format("x86-64-v{}", cpu.level), Severity::error,
                  format("{} needs an x86-64-v{} CPU, but this CPU is {}", context.name_of(user),
                         cpu.level, own)};
  finding.observe("the loader refuses it with `CPU ISA level is lower than required`");
  finding.remedies.push_back(
      {format("get a build for {}; in a virtual machine, pass the host's CPU model through", own)});
  return finding;
}

}  // namespace underpin
