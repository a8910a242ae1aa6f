#pragma once

#include "snapshot/finding_layout.h"
#include "snapshot/snapshot.h"

/// The format of a snapshot. A name may be added; changing one takes a new snapshot_format.
namespace underpin::codec {

template <>
inline constexpr auto spelling<Prerequisite::Kind> = prerequisite_kinds;

template <>
inline constexpr auto spelling<FlawedEntry::Flaw> =
    make_names<FlawedEntry::Flaw>({{FlawedEntry::Flaw::lost_dollar, "lost-dollar"},
                                   {FlawedEntry::Flaw::unexpanded, "unexpanded"},
                                   {FlawedEntry::Flaw::carriage_return, "carriage-return"},
                                   {FlawedEntry::Flaw::file, "file"},
                                   {FlawedEntry::Flaw::stubs, "stubs"},
                                   {FlawedEntry::Flaw::empty, "empty"},
                                   {FlawedEntry::Flaw::absent, "absent"}});

template <>
inline constexpr auto spelling<CudaAnswer::Outcome> =
    make_names<CudaAnswer::Outcome>({{CudaAnswer::Outcome::done, "done"},
                                     {CudaAnswer::Outcome::unloadable, "unloadable"},
                                     {CudaAnswer::Outcome::refused, "refused"},
                                     {CudaAnswer::Outcome::wrong, "wrong"},
                                     {CudaAnswer::Outcome::hung, "hung"},
                                     {CudaAnswer::Outcome::crashed, "crashed"}});

template <>
inline constexpr std::tuple layout<Ending> = {Field{"exit_code", &Ending::exit_code},
                                              Field{"signal", &Ending::signal},
                                              Field{"start_error", &Ending::start_error}};

template <>
inline constexpr std::tuple layout<Trial> = {Field{"ending", &Trial::ending},
                                             Field{"timed_out", &Trial::timed_out},
                                             Field{"output", &Trial::output}};

template <>
inline constexpr std::tuple layout<Limit> = {Field{"soft", &Limit::soft},
                                             Field{"hard", &Limit::hard}};

template <>
inline constexpr std::tuple layout<Assignment> = {Field{"file", &Assignment::file},
                                                  Field{"line", &Assignment::line}};

template <>
inline constexpr std::tuple layout<Host> = {Field{"distribution", &Host::distribution},
                                            Field{"release", &Host::release},
                                            Field{"title", &Host::title},
                                            Field{"kernel", &Host::kernel},
                                            Field{"architecture", &Host::architecture},
                                            Field{"glibc", &Host::glibc},
                                            Field{"package_manager", &Host::package_manager}};

template <>
inline constexpr std::tuple layout<StrayVariable> = {
    Field{"written", &StrayVariable::written}, Field{"meant", &StrayVariable::meant},
    Field{"value", &StrayVariable::value}, Field{"place", &StrayVariable::place}};

template <>
inline constexpr std::tuple layout<FlawedEntry> = {
    Field{"variable", &FlawedEntry::variable}, Field{"entry", &FlawedEntry::entry},
    Field{"flaw", &FlawedEntry::flaw}, Field{"place", &FlawedEntry::place},
    Field{"is_in_effect", &FlawedEntry::is_in_effect}};

template <>
inline constexpr std::tuple layout<LimitLine> = {Field{"place", &LimitLine::place},
                                                 Field{"fields", &LimitLine::fields}};

template <>
inline constexpr std::tuple layout<Settings> = {Field{"variables", &Settings::variables},
                                                Field{"strays", &Settings::strays},
                                                Field{"flawed_entries", &Settings::flawed_entries},
                                                Field{"limit_lines", &Settings::limit_lines}};

template <>
inline constexpr std::tuple layout<Tool> = {
    Field{"family", &Tool::family}, Field{"path", &Tool::path}, Field{"version", &Tool::version},
    Field{"is_default", &Tool::is_default}};

template <>
inline constexpr std::tuple layout<CxxRuntime> = {
    Field{"path", &CxxRuntime::path}, Field{"newest_version", &CxxRuntime::newest_version}};

template <>
inline constexpr std::tuple layout<UnseenLibrary> = {
    Field{"path", &UnseenLibrary::path}, Field{"soname", &UnseenLibrary::soname},
    Field{"is_folder_configured", &UnseenLibrary::is_folder_configured}};

template <>
inline constexpr std::tuple layout<Runtimes> = {
    Field{"system_cxx", &Runtimes::system_cxx}, Field{"loaded_cxx", &Runtimes::loaded_cxx},
    Field{"conda_cxx", &Runtimes::conda_cxx}, Field{"conda_prefix", &Runtimes::conda_prefix},
    Field{"unseen", &Runtimes::unseen}};

template <>
inline constexpr std::tuple layout<DriverState> = {
    Field{"has_card", &DriverState::has_card},
    Field{"module_version", &DriverState::module_version},
    Field{"has_nouveau", &DriverState::has_nouveau},
    Field{"has_uvm_module", &DriverState::has_uvm_module},
    Field{"has_uvm_node", &DriverState::has_uvm_node},
    Field{"gpu_nodes", &DriverState::gpu_nodes},
    Field{"may_open_nodes", &DriverState::may_open_nodes},
    Field{"library", &DriverState::library},
    Field{"library_version", &DriverState::library_version},
    Field{"is_stub", &DriverState::is_stub},
    Field{"searched_folder", &DriverState::searched_folder}};

template <>
inline constexpr std::tuple layout<DriverInstallation> = {
    Field{"is_from_run_file", &DriverInstallation::is_from_run_file},
    Field{"packages", &DriverInstallation::packages},
    Field{"module_file", &DriverInstallation::module_file},
    Field{"is_signed", &DriverInstallation::is_signed},
    Field{"dkms_module", &DriverInstallation::dkms_module},
    Field{"dkms_log", &DriverInstallation::dkms_log},
    Field{"has_kernel_headers", &DriverInstallation::has_kernel_headers},
    Field{"has_secure_boot", &DriverInstallation::has_secure_boot},
    Field{"off_switch", &DriverInstallation::off_switch},
    Field{"blacklist", &DriverInstallation::blacklist}};

template <>
inline constexpr std::tuple layout<Desktop> = {
    Field{"is_present", &Desktop::is_present}, Field{"has_other_gpu", &Desktop::has_other_gpu},
    Field{"xorg_demands_nvidia", &Desktop::xorg_demands_nvidia},
    Field{"has_foreign_authority", &Desktop::has_foreign_authority}};

template <>
inline constexpr std::tuple layout<GpuDevice> = {Field{"model", &GpuDevice::model},
                                                 Field{"attributes", &GpuDevice::attributes}};

template <>
inline constexpr std::tuple layout<CudaAnswer> = {
    Field{"outcome", &CudaAnswer::outcome},
    Field{"last_call", &CudaAnswer::last_call},
    Field{"error", &CudaAnswer::error},
    Field{"detail", &CudaAnswer::detail},
    Field{"newest_cuda", &CudaAnswer::newest_cuda},
    Field{"version", &CudaAnswer::version},
    Field{"gpus", &CudaAnswer::gpus},
    Field{"right_results", &CudaAnswer::right_results}};

template <>
inline constexpr std::tuple layout<DeviceNode> = {
    Field{"path", &DeviceNode::path},
    Field{"may_open", &DeviceNode::may_open},
    Field{"mode", &DeviceNode::mode},
    Field{"group_id", &DeviceNode::group_id},
    Field{"group", &DeviceNode::group},
    Field{"holds_group", &DeviceNode::holds_group},
    Field{"is_listed_in_group", &DeviceNode::is_listed_in_group}};

template <>
inline constexpr std::tuple layout<AmdGpu> = {Field{"gfx", &AmdGpu::gfx},
                                              Field{"overridden_as", &AmdGpu::overridden_as},
                                              Field{"render_node", &AmdGpu::render_node}};

template <>
inline constexpr std::tuple layout<AmdGpus> = {
    Field{"has_card", &AmdGpus::has_card},
    Field{"has_accelerator", &AmdGpus::has_accelerator},
    Field{"has_driver", &AmdGpus::has_driver},
    Field{"kfd", &AmdGpus::kfd},
    Field{"gpus", &AmdGpus::gpus},
    Field{"rocm", &AmdGpus::rocm},
    Field{"invalid_override", &AmdGpus::invalid_override}};

template <>
inline constexpr std::tuple layout<GpuStack> = {
    Field{"driver", &GpuStack::driver}, Field{"installation", &GpuStack::installation},
    Field{"desktop", &GpuStack::desktop}, Field{"answer", &GpuStack::answer},
    Field{"amd", &GpuStack::amd}};

template <>
inline constexpr std::tuple layout<Toolkit> = {
    Field{"nvcc", &Toolkit::nvcc}, Field{"prefix", &Toolkit::prefix},
    Field{"version", &Toolkit::version}, Field{"newest_gcc", &Toolkit::newest_gcc},
    Field{"is_on_path", &Toolkit::is_on_path}};

template <>
inline constexpr std::tuple layout<CudaLibrary> = {
    Field{"header", &CudaLibrary::header}, Field{"header_version", &CudaLibrary::header_version},
    Field{"library", &CudaLibrary::library},
    Field{"library_version", &CudaLibrary::library_version},
    Field{"is_on_search_path", &CudaLibrary::is_on_search_path}};

template <>
inline constexpr std::tuple layout<CudaStack> = {
    Field{"toolkits", &CudaStack::toolkits}, Field{"home_version", &CudaStack::home_version},
    Field{"cudnn", &CudaStack::cudnn}, Field{"nccl", &CudaStack::nccl}};

template <>
inline constexpr std::tuple layout<Compilation> = {Field{"compiler", &Compilation::compiler},
                                                   Field{"trial", &Compilation::trial},
                                                   Field{"gcc_version", &Compilation::gcc_version}};

template <>
inline constexpr std::tuple layout<NvccWay> = {Field{"host", &NvccWay::host},
                                               Field{"flag", &NvccWay::flag}};

template <>
inline constexpr std::tuple layout<Compilations> = {
    Field{"cxx", &Compilations::cxx}, Field{"nvcc", &Compilations::nvcc},
    Field{"working_way", &Compilations::working_way},
    Field{"failing_hosts", &Compilations::failing_hosts}};

template <>
inline constexpr std::tuple layout<MpiLauncher> = {
    Field{"path", &MpiLauncher::path}, Field{"home", &MpiLauncher::home},
    Field{"implementation", &MpiLauncher::implementation}, Field{"version", &MpiLauncher::version},
    Field{"is_default", &MpiLauncher::is_default}};

template <>
inline constexpr std::tuple layout<MpiLibraryFile> = {Field{"path", &MpiLibraryFile::path},
                                                      Field{"abi", &MpiLibraryFile::abi}};

template <>
inline constexpr std::tuple layout<MpiWrapper> = {
    Field{"path", &MpiWrapper::path},         Field{"home", &MpiWrapper::home},
    Field{"compiler", &MpiWrapper::compiler}, Field{"has_compiler", &MpiWrapper::has_compiler},
    Field{"soname", &MpiWrapper::soname},     Field{"linked", &MpiWrapper::linked},
    Field{"loaded", &MpiWrapper::loaded}};

template <>
inline constexpr std::tuple layout<MpiStack> = {Field{"launchers", &MpiStack::launchers},
                                                Field{"mpicc", &MpiStack::mpicc}};

template <>
inline constexpr std::tuple layout<MemorySize> = {Field{"machine", &MemorySize::machine},
                                                  Field{"limit", &MemorySize::limit}};

template <>
inline constexpr std::tuple layout<FileSystemUse> = {
    Field{"id", &FileSystemUse::id},
    Field{"total_bytes", &FileSystemUse::total_bytes},
    Field{"free_bytes", &FileSystemUse::free_bytes},
    Field{"is_out_of_inodes", &FileSystemUse::is_out_of_inodes},
    Field{"is_read_only", &FileSystemUse::is_read_only},
    Field{"forbids_execution", &FileSystemUse::forbids_execution}};

template <>
inline constexpr std::tuple layout<Disk> = {Field{"folder", &Disk::folder},
                                            Field{"use", &Disk::use}};

template <>
inline constexpr std::tuple layout<Capacity> = {Field{"cpus", &Capacity::cpus},
                                                Field{"cpu_quota", &Capacity::cpu_quota},
                                                Field{"stated_jobs", &Capacity::stated_jobs},
                                                Field{"memory", &Capacity::memory},
                                                Field{"open_files", &Capacity::open_files},
                                                Field{"address_space", &Capacity::address_space},
                                                Field{"disks", &Capacity::disks},
                                                Field{"shared_memory", &Capacity::shared_memory}};

template <>
inline constexpr std::tuple layout<Machine> = {Field{"host", &Machine::host},
                                               Field{"settings", &Machine::settings},
                                               Field{"tools", &Machine::tools},
                                               Field{"runtimes", &Machine::runtimes},
                                               Field{"gpu", &Machine::gpu},
                                               Field{"cuda", &Machine::cuda},
                                               Field{"compilations", &Machine::compilations},
                                               Field{"mpi", &Machine::mpi},
                                               Field{"capacity", &Machine::capacity}};

template <>
inline constexpr std::tuple layout<InstalledItem> = {
    Field{"kind", &InstalledItem::kind}, Field{"name", &InstalledItem::name},
    Field{"place", &InstalledItem::place}, Field{"version", &InstalledItem::version},
    Field{"abi", &InstalledItem::abi}};

template <>
inline constexpr std::tuple layout<NeedSearch> = {
    Field{"sightings", &NeedSearch::installed},
    Field{"python_failure", &NeedSearch::python_failure}};

template <>
inline constexpr std::tuple layout<PythonSurvey> = {Field{"python", &PythonSurvey::python},
                                                    Field{"search", &PythonSurvey::search}};

template <>
inline constexpr std::tuple layout<Supplies> = {Field{"sought", &Supplies::sought},
                                                Field{"sightings", &Supplies::installed},
                                                Field{"pythons", &Supplies::pythons}};

template <>
inline constexpr std::tuple layout<LoadedLibrary> = {
    Field{"name", &LoadedLibrary::name}, Field{"folder", &LoadedLibrary::folder},
    Field{"file", &LoadedLibrary::file}, Field{"build_id", &LoadedLibrary::build_id}};

template <>
inline constexpr std::tuple layout<LoadedTarget> = {
    Field{"name", &LoadedTarget::name}, Field{"loads", &LoadedTarget::loads},
    Field{"build_id", &LoadedTarget::build_id}, Field{"libraries", &LoadedTarget::libraries}};

template <>
inline constexpr std::tuple layout<SnapshotQuestion> = {
    Field{"targets", &SnapshotQuestion::targets}, Field{"imports", &SnapshotQuestion::imports},
    Field{"python", &SnapshotQuestion::python}, Field{"project", &SnapshotQuestion::project}};

template <>
inline constexpr std::tuple layout<Snapshot> = {
    Field{"made_by", &Snapshot::made_by},
    Field{"taken", &Snapshot::taken},
    Field{"node", &Snapshot::node},
    Field{"cpu_level", &Snapshot::cpu_level},
    Field{"locked_memory", &Snapshot::locked_memory},
    Field{"machine", &Snapshot::machine},
    Field{"question", &Snapshot::question},
    Field{"targets", &Snapshot::targets},
    Field{"refusals", &Snapshot::refusals},
    Field{"supplies", &Snapshot::supplies},
    Field{"load_findings", &Snapshot::load_findings},
    Field{"machine_findings", &Snapshot::machine_findings}};

}  // namespace underpin::codec
