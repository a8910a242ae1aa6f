#include "why/examiner.h"

#include "base/escape.h"
#include "elf/gfx_code.h"
#include "why/gfx_fit.h"
#include "why/gpu_fit.h"
#include "why/start_errors.h"

namespace underpin {
namespace {

/// What the user may have wanted with a text file.
std::string next_step_for_text(const std::string& path) {
  return path.ends_with(".py")
             ? format("; to check a Python script, run `underpin run -- python3 {}`",
                      shell_quote(path))
             : format("; if it is a log, run `underpin explain {}`", shell_quote(path));
}

/// Whether a file that is no ELF file was plainly meant to be one.
bool stands_for_elf_file(const std::string& path, const ElfFile& file) {
  return is_named_like_library(path) || file.defect() == Defect::lfs_pointer ||
         file.content().view().starts_with(ELFMAG);
}

bool uses_cuda_runtime(const TargetVerdict& verdict) {
  return !verdict.device_code.empty() ||
         std::ranges::any_of(verdict.libraries, [](const ListedLibrary& library) {
           return library.name.starts_with("libcudart");
         });
}

}  // namespace

Examiner::Examiner(const WhyQuestion& question, const Environment& environment, Root root,
                   FindingGroups& groups)
    : loader_(environment, std::move(root)),
      groups_(groups),
      judge_(loader_, groups),
      hosts_(loader_, question),
      may_judge_gpus_(!question.gpus.empty() || may_have_gpus(environment)) {
  if (!question.gpus.empty()) {
    gpus_ = question.gpus;
  } else {
    amd_gpus_ = find_amd_gpus(environment);
  }
}

std::shared_ptr<const ElfFile> Examiner::open(const std::string& path) {
  return is_named_like_library(path) ? loader_.files().open(path) : loader_.files().open_once(path);
}

LoadAttempt Examiner::attempt(const std::string& path, std::shared_ptr<const ElfFile> file) {
  if (file->open_error() == ENODEV) {
    throw Error("it is not a regular file");
  }
  if (file->open_error() != 0) {
    throw Error(std::generic_category().message(file->open_error()));
  }
  if (file->content().view().starts_with("#!")) {
    return attempt_script(path);
  }
  if (file->defect() && !stands_for_elf_file(path, *file)) {
    throw Error(format("it {}; expected a program, a library or a script with a #! line{}",
                       defect_phrases.of(*file->defect()),
                       file->defect() == Defect::text ? next_step_for_text(path) : ""));
  }
  // dlopen refuses a PIE, whatever it is called.
  const bool poses_as_library =
      is_named_like_library(path) && file->has_flag(DF_1_PIE) && file->interpreter();
  if (file->is_program() && !poses_as_library) {
    return attempt_program(path, std::move(file));
  }
  if (std::optional<Finding> foreign = check_architecture(path, *file)) {
    return {.verdict = {path, TargetVerdict::Kind::library}, .obstacle = std::move(foreign)};
  }
  LoadAttempt opened = hosts_.open(contains(path, '/') ? path : "./" + path);
  opened.verdict.path = path;
  return opened;
}

LoadAttempt Examiner::attempt_program(const std::string& path,
                                      std::shared_ptr<const ElfFile> file) {
  LoadAttempt attempt{.verdict = {path}, .obstacle = check_architecture(path, *file)};
  if (!attempt.obstacle) {
    attempt.process = loader_.start(path, std::move(file));
    attempt.object = 0;
    if (!root().is_program(path)) {
      attempt.obstacle = lacks_execute_permission(shown_path(path, root()));
    }
  }
  return attempt;
}

LoadAttempt Examiner::attempt_script(const std::string& path) {
  std::variant<fs::path, Finding> end = follow_script(path, loader_.environment(), root());
  LoadAttempt attempt;
  if (const auto* program = std::get_if<fs::path>(&end)) {
    if (*program == path) {
      throw Error("its #! line has no interpreter");
    }
    attempt = attempt_program(*program, loader_.files().open(*program));
    attempt.verdict.host = *program;
  } else {
    attempt.obstacle = std::get<Finding>(std::move(end));
  }
  attempt.verdict.path = path;
  attempt.verdict.kind = TargetVerdict::Kind::script;
  return attempt;
}

/// A file for another CPU is judged like any other if its loader is installed, as it is beside an
/// emulator. A root is taken to be of the architecture of its loaders.
std::optional<Finding> Examiner::check_architecture(const std::string& path, const ElfFile& file) {
  const auto has_loader = [&](const Architecture& architecture) {
    const std::optional<std::string> interpreter = standard_interpreter(architecture);
    return interpreter && loader_.files().open(*interpreter)->architecture() == architecture;
  };
  const std::optional<Architecture>& own = file.architecture();
  if (!own || (file.defect() && file.defect() != Defect::big_endian) || has_loader(*own)) {
    return std::nullopt;
  }
  Architecture system = Architecture::native();
  if (!root().is_this_machine()) {
    const std::array modelled = {architectures::x86_64, architectures::aarch64,
                                 architectures::x86_32};
    const auto* const found = std::ranges::find_if(modelled, has_loader);
    system = found == modelled.end() ? *own : *found;
  }
  if (system == own || (file.is_program() && system.runs(*own))) {
    return std::nullopt;
  }
  return built_for_other_cpu(shown_path(path, root()), own->name(), system);
}

TargetVerdict Examiner::conclude(LoadAttempt attempt, const Terms& terms) {
  TargetVerdict& verdict = attempt.verdict;
  const Process& process = attempt.process;
  verdict.loads = verdict.loads && attempt.loads();
  std::string name = verdict.module.empty() ? verdict.path : verdict.module;
  if (!process.problems.empty() || attempt.obstacle) {
    name = verdict.module.empty() ? shown_path(name, root()) : name;
    judge_.judge_problems(process, {name, terms.tolerated_because});
  }
  if (attempt.obstacle) {
    record_obstacle(name, attempt, terms.tolerated_because);
  }
  if (verdict.loads && !terms.is_one_of_many) {
    record_assumptions(name, attempt);
  }
  if (!attempt.hazards) {
    inspect(attempt, terms.is_one_of_many);
  }
  for (const Finding& hazard : attempt.hazards.value_or(Findings())) {
    groups_.record(name, hazard);
  }
  judge_gpus(verdict, terms);
  judge_amd_gpus(verdict, terms);
  return std::move(verdict);
}

bool Examiner::inspect_if_sound(LoadAttempt& attempt, bool is_one_of_many) {
  if (attempt.obstacle || !attempt.process.problems.empty()) {
    return false;
  }
  inspect(attempt, is_one_of_many);
  return true;
}

void Examiner::inspect(LoadAttempt& attempt, bool is_one_of_many) {
  Findings hazards = judge_.find_hazards(attempt.process);
  list_with_device_code(attempt, is_one_of_many);
  if (uses_cuda_runtime(attempt.verdict)) {
    if (std::optional<Finding> stub = check_driver_for_cuda(judge_.context(attempt.process))) {
      hazards.push_back(std::move(*stub));
    }
  }
  attempt.hazards = std::move(hazards);
}

/// Fills in the verdict's libraries. Device code is read only where it is shown or judged.
void Examiner::list_with_device_code(LoadAttempt& attempt, bool is_one_of_many) {
  TargetVerdict& verdict = attempt.verdict;
  const Process& process = attempt.process;
  if (attempt.object && (!is_one_of_many || may_judge_gpus_)) {
    verdict.device_code = read_device_code(process.file(*attempt.object));
  }
  if (attempt.object && (!is_one_of_many || !amd_gpus_.empty())) {
    verdict.gfx_targets = read_gfx_targets(process.file(*attempt.object));
  }
  auto listed = list_libraries(attempt, root());
  verdict.libraries.reserve(listed.size());
  for (auto& [library, id] : listed) {
    if (id && (may_judge_gpus_ || contains(attempt.roots, *id))) {
      library.device_code = device_code_in(process.file(*id));
    }
    if (id && (!amd_gpus_.empty() || contains(attempt.roots, *id))) {
      library.gfx_targets = gfx_targets_in(process.file(*id));
    }
    verdict.libraries.push_back(std::move(library));
  }
}

void Examiner::record_obstacle(const std::string& name, const LoadAttempt& attempt,
                               const std::string& tolerated_because) {
  Finding finding = *attempt.obstacle;
  if (!tolerated_because.empty()) {
    finding.severity = Severity::warning;
    finding.observe(tolerated_because);
  }
  if (finding.cause == Cause::wrong_architecture && !tolerated_because.empty()) {
    // A cross compiler has hundreds of these.
    const auto architecture = loader_.files().open_once(attempt.verdict.path)->architecture();
    groups_.record("built for " + architecture.value_or(Architecture()).name(), name,
                   [&] { return finding; });
  } else {
    groups_.record(name, finding);
  }
}

void Examiner::record_assumptions(const std::string& name, const LoadAttempt& attempt) {
  if (attempt.assumption) {
    groups_.record(name, *attempt.assumption);
  }
  if (const Strings& first = attempt.verdict.opened_first; !first.empty()) {
    Finding note{
        Cause::missing_library, fs::path(first.back()).filename(), Severity::note,
        format("{} loads only if {} is loaded first", name, shown_path(first.back(), root()))};
    note.evidence = {
        {"underpin assumes that Python code loads that library first; run the import to be sure"}};
    groups_.record(name, note);
  }
}

/// A library may hold kernels for one GPU that are never launched on another. So its lack is an
/// error only if nothing else in the process has code for the GPU.
void Examiner::judge_gpus(const TargetVerdict& verdict, const Terms& terms) {
  std::vector<std::pair<std::string, const DeviceCodes*>> holders;
  const auto consider = [&](const std::string& path, const DeviceCodes& code) {
    if (!code.empty() && !has_more_device_code(fs::path(path).filename())) {
      holders.emplace_back(shown_path(path, root()), &code);
    }
  };
  consider(verdict.path, verdict.device_code);
  for (const ListedLibrary& library : verdict.libraries) {
    if (library.path) {
      consider(*library.path, library.device_code);
    }
  }
  for (const Gpu& gpu : holders.empty() ? std::vector<Gpu>() : gpus()) {
    const bool is_served = std::ranges::any_of(
        holders, [&](const auto& holder) { return may_run_on(*holder.second, gpu.capability); });
    for (const auto& [path, code] : holders) {
      std::optional<Finding> finding = judge_device_code(path, *code, gpu);
      if (finding && finding->severity == Severity::error &&
          (terms.is_one_of_many || (is_served && code != &verdict.device_code))) {
        finding->severity = Severity::warning;
      }
      if (finding) {
        groups_.record(path, *finding);
      }
    }
  }
}

/// Some of ROCm's libraries are built for a few GPUs, and are linked but never called on the
/// others. So a library's lack counts only if nothing in the process has code for the GPU.
void Examiner::judge_amd_gpus(const TargetVerdict& verdict, const Terms& terms) {
  std::vector<std::pair<std::string, Finding>> lacks;
  bool is_served = false;
  const auto consider = [&](const std::string& path, const Strings& targets) {
    if (targets.empty()) {
      return;
    }
    const std::string name = shown_path(path, root());
    if (auto finding = judge_gfx_targets(name, targets, amd_gpus_)) {
      lacks.emplace_back(name, std::move(*finding));
    } else {
      is_served = true;
    }
  };
  consider(verdict.path, verdict.gfx_targets);
  const std::size_t own_lacks = lacks.size();
  for (const ListedLibrary& library : verdict.libraries) {
    consider(library.path.value_or(""), library.gfx_targets);
  }
  // A program that merely links ROCm may never use the display GPU.
  const bool may_be_unused = own_lacks == 0 && !AmdGpus{.gpus = amd_gpus_}.has_discrete_gpu();
  lacks.resize(is_served ? own_lacks : lacks.size());
  for (auto& [name, finding] : lacks) {
    finding.severity = terms.is_one_of_many || may_be_unused ? Severity::warning : finding.severity;
    groups_.record(name, finding);
  }
}

const std::vector<Gpu>& Examiner::gpus() {
  if (!gpus_) {
    gpus_ = may_judge_gpus_ ? find_gpus(loader_.environment()) : std::vector<Gpu>();
  }
  return *gpus_;
}

const DeviceCodes& Examiner::device_code_in(const ElfFile& library) {
  return device_code_.get(&library, [&] { return read_device_code(library); });
}

const Strings& Examiner::gfx_targets_in(const ElfFile& library) {
  return gfx_targets_.get(&library, [&] { return read_gfx_targets(library); });
}

}  // namespace underpin
