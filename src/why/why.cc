#include "why/why.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "why/batches.h"
#include "why/collections.h"

namespace underpin {
namespace {

/// The command for a name that is no target, by what the name looks like.
std::string next_step_for(const std::string& name) {
  static const Pattern module_name(R"(^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$)");
  static const Pattern other_file(R"(\.(?:a|h|hpp|pc|cmake|py|whl|log|txt)$)");
  const std::string provides =
      format("`underpin provides {}{}`", name.starts_with('-') ? "-- " : "", shell_quote(name));
  if (is_named_like_library(name) || !module_name.found_in(name) || other_file.found_in(name)) {
    return "check the name, or find a copy or a package with " + provides;
  }
  return format("for a Python module, run `underpin why --import {}`; to find a package, run {}",
                name, provides);
}

/// A file or folder of that name comes first, then a program on PATH, then a soname.
std::string locate_target(const std::string& name, Loader& loader) {
  const Root& root = loader.root();
  if (!root.is_this_machine() && !root.is_file(name) && !root.is_folder(name) &&
      is_within(Root().absolute(name), root.folder())) {  // as the shell completes it
    return root.tidy("/" /
                     Root().absolute(name).lexically_normal().lexically_relative(root.folder()));
  }
  if (contains(name, '/') || loader.files().open_once(name)->open_error() != ENOENT ||
      root.link_target(name)) {
    return root.is_this_machine() ? name : root.absolute(name).native();
  }
  if (const auto program = root.find_program(name, loader.environment())) {
    return *program;
  }
  for (const Architecture& architecture : {Architecture::native(), architectures::x86_64,
                                           architectures::aarch64, architectures::x86_32}) {
    if (const auto library =
            is_named_like_library(name) ? loader.resolve(name, architecture) : std::nullopt) {
      return library->path;
    }
  }
  throw Error("it is not a file, a program on PATH or a library on the search path; " +
              next_step_for(name));
}

struct FolderTarget {
  std::string path;
};

struct WheelTarget {
  std::string path;
};

using PreparedTarget = std::variant<LoadAttempt, FolderTarget, WheelTarget, Error>;

/// All that can be done for a target without recording a finding.
PreparedTarget prepare_target(Examiner& examiner, const std::string& name) {
  try {
    const std::string path = locate_target(name, examiner.loader());
    std::shared_ptr<const ElfFile> file = examiner.open(path);
    if (file->defect() == Defect::folder) {
      return FolderTarget{path};
    }
    if (path.ends_with(".whl") && file->open_error() == 0) {
      return WheelTarget{path};
    }
    LoadAttempt attempt = examiner.attempt(path, std::move(file));
    if (examiner.inspect_if_sound(attempt, false)) {
      attempt.process = {};
    }
    return attempt;
  } catch (const Error& failure) {
    return failure;
  }
}

TargetVerdict finish_target(Examiner& examiner, PreparedTarget target,
                            const WhyQuestion& question) {
  if (const auto* folder = std::get_if<FolderTarget>(&target)) {
    return examine_folder(examiner, folder->path);
  }
  if (const auto* wheel = std::get_if<WheelTarget>(&target)) {
    return examine_wheel(examiner, wheel->path, question);
  }
  if (const auto* failure = std::get_if<Error>(&target)) {
    throw Error(*failure);
  }
  return examiner.conclude(std::get<LoadAttempt>(std::move(target)), {});
}

bool has_device_code(const TargetVerdict& verdict) {
  return !verdict.device_code.empty() || std::ranges::any_of(verdict.files, has_device_code) ||
         std::ranges::any_of(verdict.libraries,
                             [](const ListedLibrary& one) { return !one.device_code.empty(); });
}

/// Silence would read as if the GPU were served.
Finding nothing_for_gpus() {
  Finding note{Cause::cpu_only_build, "", Severity::note,
               "there is no CUDA code to check against --gpu"};
  note.evidence = {{"it is a build for the CPU, or it opens or compiles its kernels later"}};
  return note;
}

/// Their paths are those of the root, and on this machine would name other files.
void confine_commands(Findings& findings) {
  for (Finding& finding : findings) {
    for (Remedy& remedy : finding.remedies) {
      remedy.summary += remedy.command.empty() ? "" : " (run this inside the root)";
    }
  }
}

}  // namespace

WhyAnswer ask_why(const WhyQuestion& question, const Environment& environment) {
  FindingGroups groups;
  Examiner examiner(question, environment, question.root.empty() ? Root() : Root(question.root),
                    groups);
  WhyAnswer answer;
  if (!question.imports.empty()) {
    answer.targets = examine_imports(examiner, question);
  }
  answer.targets.reserve(answer.targets.size() + question.targets.size());
  prepare_in_parallel(
      question.targets, [&](const std::string& name) { return prepare_target(examiner, name); },
      [&](const std::string& name, PreparedTarget target) {
        try {
          answer.targets.push_back(finish_target(examiner, std::move(target), question));
        } catch (const Error& failure) {
          answer.refusals.push_back(format("cannot check {}: {}", name, failure.what()));
        }
      });
  answer.findings = groups.findings();
  if (!question.gpus.empty() && !answer.targets.empty() && !has_error(answer.findings) &&
      std::ranges::none_of(answer.targets, has_device_code)) {
    answer.findings.push_back(nothing_for_gpus());
  }
  if (!examiner.root().is_this_machine()) {
    confine_commands(answer.findings);
  }
  return answer;
}

}  // namespace underpin
