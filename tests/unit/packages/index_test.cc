#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/platform.h"
#include "knowledge/providers.h"
#include "packages/apt_lists.h"
#include "packages/ranking.h"
#include "packages/unpack.h"
#include "support/scratch.h"

namespace underpin {
namespace {

FileIndex index_of(const std::string& contents) {
  const Scratch scratch;
  const std::string text = replace_all(contents, "TRIPLET", host_triplet);
  FileIndex::Builder builder;
  read_apt_contents(
      ByteSource::of_text("Contents", text),
      [](std::string_view package) { return PackageBuild{std::string(package)}; }, builder);
  return std::move(builder).write(scratch / "index", "stamp");
}

std::string package_for(const Need& need) {
  static const FileIndex index = index_of(R"(
usr/include/eigen3/Eigen/Core            libdevel/libeigen3-dev
usr/include/itk/itkeigen/Eigen/Core      libdevel/libitk-dev
usr/include/torch/csrc/cuda/nccl.h       libdevel/libtorch-dev
usr/include/pypy3.9/Python.h             python/pypy3-dev
usr/include/python3.11/Python.h          universe/libdevel/libpython3.11-dev
usr/include/hdf5/mpich/hdf5.h            libdevel/libhdf5-mpich-dev
usr/include/hdf5/serial/hdf5.h           libdevel/libhdf5-dev
usr/lib/TRIPLET/atlas/libblas.so.3       libs/libatlas3-base
usr/lib/TRIPLET/blas/libblas.so.3        libs/libblas3
usr/lib/firefox/libxul.so                web/firefox
usr/lib/TRIPLET/libonly.a                libdevel/libonly-dev
usr/include/parser.h                     libdevel/liblognorm-dev
usr/include/event.h                      libdevel/libevent-dev
usr/include/bzlib.h                      libdevel/libbz2-dev
usr/include/a/parser.h                   libdevel/liba-dev,libdevel/libb-dev,libdevel/libc-dev
usr/include/a/event.h                    libdevel/liba-dev,libdevel/libb-dev,libdevel/libc-dev
usr/include/a/common/util.h              libdevel/liba-dev
usr/include/glib-2.0/glib.h              libdevel/libglib2.0-dev
usr/include/lua5.1/lua.h                 libdevel/liblua5.1-0-dev
usr/include/lua5.4/lua.h                 libdevel/liblua5.4-dev
usr/include/opencv4/opencv2/core.hpp     libdevel/libopencv-core-dev
usr/lib/TRIPLET/pkgconfig/libzstd.pc     libdevel/libzstd-dev
usr/share/doc/x/examples/example.pc      doc/x-doc
usr/share/eigen3/cmake/Eigen3Config.cmake libdevel/libeigen3-dev
usr/lib/TRIPLET/cmake/fmt/fmt-config.cmake libdevel/libfmt-dev
usr/share/ide/templates/AppConfig.cmake  devel/ide
usr/bin/bison                            devel/bison++,devel/bison
usr/lib/python3/dist-packages/yaml/__init__.py python/python3-yaml
usr/lib/python3/dist-packages/google/protobuf/__init__.py python/python3-protobuf
usr/lib/python3/dist-packages/apt_pkg.cpython-311-TRIPLET.so python/python3-apt
usr/lib/python3/dist-packages/pip/_vendor/six.py python/python3-pip
usr/lib/llvm-14/lib/cmake/llvm/LLVMConfig.cmake devel/llvm-14-dev
usr/lib/cmake/ITK-5.2/Modules/VXLConfig.cmake libdevel/libitk-dev
usr/bin/evil                             devel/--option
)");
  const auto match = best_package(index, need);
  return match ? match->package.name : "none";
}

TEST(CudaPackages, AreOfTheCudaThatTheirNameOrDistributionHas) {
  const FileIndex index = index_of(R"(
usr/lib/TRIPLET/libcudart.so.11.0  libs/libcudart11.0
usr/lib/TRIPLET/libcurand.so.10    libs/libcurand10
usr/lib/TRIPLET/libcudnn.so.9      libs/libcudnn9-cuda-11,libs/libcudnn9-cuda-12
usr/include/thrust/sort.h          libdevel/libthrust-dev
)");
  const auto best = [&](const Need& need) {
    return best_package(index, need).value_or(PackageMatch()).package.name;
  };
  EXPECT_EQ(best({.name = "libcurand.so.10", .cuda_major = "11"}), "libcurand10");
  EXPECT_EQ(best({.name = "libcurand.so.10", .cuda_major = "12"}), "");
  EXPECT_EQ(best({.name = "libcudnn.so.9", .cuda_major = "12"}), "libcudnn9-cuda-12");
  Need thrust{Need::Kind::header, "thrust/sort.h"};
  EXPECT_EQ(best(thrust), "libthrust-dev");
  thrust.cuda_major = "11";
  thrust.toolkit_headers = "/usr/include";
  EXPECT_EQ(best(thrust), "libthrust-dev");
  thrust.toolkit_headers = "/opt/cuda/include";
  EXPECT_EQ(best(thrust), "");
}

TEST(CudaPackages, OfCondaForgeAreOneToolkitBeforeCuda12) {
  const Provider eleven = provider_of({.name = "libcurand.so.10", .cuda_major = "11"});
  EXPECT_EQ(eleven.conda + eleven.conda_versions, "cudatoolkit=11");
  EXPECT_EQ(provider_of({.name = "libnccl.so.2", .cuda_major = "11"}).conda_request("nccl"),
            (Strings{"nccl", "cuda-version=11"}));
}

TEST(Ranking, AFileNameAloneIsNoEvidence) {
  EXPECT_EQ(package_for({Need::Kind::header, "nccl.h"}), "none");
  EXPECT_EQ(package_for({Need::Kind::header, "Python.h"}), "none");
  EXPECT_EQ(package_for({Need::Kind::library, "libxul.so"}), "none");
  EXPECT_EQ(package_for({Need::Kind::program, "evil"}), "none");
}

TEST(Ranking, AnEverydayNameCountsOnlyForThePackageNamedAfterIt) {
  EXPECT_EQ(package_for({Need::Kind::header, "parser.h"}), "none");
  EXPECT_EQ(
      package_for(
          {.kind = Need::Kind::header, .name = "parser.h", .include_folders = {"/usr/include"}}),
      "none");
  EXPECT_EQ(package_for({Need::Kind::header, "event.h"}), "libevent-dev");
  EXPECT_EQ(package_for({Need::Kind::header, "bzlib.h"}), "libbz2-dev");
}

TEST(Ranking, AHeaderOneFolderDownCountsOnlyInTheOneFolderNamedAfterIt) {
  EXPECT_EQ(package_for({Need::Kind::header, "glib.h"}), "libglib2.0-dev");
  EXPECT_EQ(package_for({Need::Kind::header, "opencv2/core.hpp"}), "libopencv-core-dev");
  EXPECT_EQ(package_for({Need::Kind::header, "lua.h"}), "none");
  EXPECT_EQ(package_for({Need::Kind::header, "common/util.h"}), "none");
}

TEST(Ranking, TakesThePackageWithEvidence) {
  EXPECT_EQ(package_for({Need::Kind::header, "Eigen/Core"}), "libeigen3-dev");
  EXPECT_EQ(package_for({Need::Kind::header, "hdf5.h"}), "libhdf5-dev");
  EXPECT_EQ(package_for({.kind = Need::Kind::header,
                         .name = "Python.h",
                         .include_folders = {"/usr/include/python3.11"}}),
            "libpython3.11-dev");
  EXPECT_EQ(package_for({Need::Kind::library, "libblas.so.3"}), "libblas3");
  EXPECT_EQ(package_for({Need::Kind::link_library, "only"}), "libonly-dev");
  EXPECT_EQ(package_for({Need::Kind::program, "bison"}), "bison");
}

TEST(Ranking, FindsWhatPkgConfigAndCMakeWouldFind) {
  EXPECT_EQ(package_for({Need::Kind::pkg_config, "libzstd"}), "libzstd-dev");
  EXPECT_EQ(package_for({Need::Kind::pkg_config, "example"}), "none");
  EXPECT_EQ(package_for({Need::Kind::cmake_package, "Eigen3"}), "libeigen3-dev");
  EXPECT_EQ(package_for({Need::Kind::cmake_package, "FMT"}), "libfmt-dev");
  EXPECT_EQ(package_for({Need::Kind::cmake_package, "App"}), "none");
  EXPECT_EQ(package_for({Need::Kind::cmake_package, "LLVM"}), "llvm-14-dev");
  EXPECT_EQ(package_for({Need::Kind::cmake_package, "VXL"}), "none");
  EXPECT_EQ(package_for(sought_by_find_module("BZip2").value()), "libbz2-dev");
  EXPECT_EQ(sought_by_find_module("CURSES_CURSES").value().name, "curses.h");
}

TEST(Ranking, AModuleCountsOnlyWherePythonImportsIt) {
  EXPECT_EQ(package_for({Need::Kind::python_module, "yaml"}), "python3-yaml");
  EXPECT_EQ(package_for({Need::Kind::python_module, "google.protobuf.text"}), "python3-protobuf");
  EXPECT_EQ(package_for({Need::Kind::python_module, "apt_pkg"}), "python3-apt");
  EXPECT_EQ(package_for({Need::Kind::python_module, "six"}), "none");
}

TEST(Providers, EveryEntryIsWellFormed) {
  for (const auto& [kind, name] : need_kinds.entries) {
    // A name that no entry has makes the look-up read them all.
    EXPECT_EQ(provider_of({kind, "unheard-of"}).conda, "") << name;
  }
  EXPECT_TRUE(provider_of({Need::Kind::header, "torch/extension.h"}).is_advice_only());
  EXPECT_EQ(provider_of({Need::Kind::library, "libcudart.so.11.0"}).conda, "cudatoolkit");
  EXPECT_EQ(provider_of({Need::Kind::library, "libcudart.so.12"}).conda, "cuda-cudart");
}

RC_GTEST_PROP(FileIndex, FindsExactlyTheFilesOfAName, ()) {
  const auto name =
      rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::element('a', 'b', '+')));
  const auto names = *rc::gen::container<std::set<std::string>>(name);
  const std::string line_end = *rc::gen::element<std::string>("\n", "\r\n", "\n\n");
  std::string contents = "FILE LOCATION" + line_end;
  for (const std::string& each : names) {
    contents += format("usr/include/my sdk/{} \t devel/sdk{}", each, line_end);
  }
  const FileIndex index = index_of(contents);
  for (const std::string& each : names) {
    const std::vector<PackagedFile> expected = {{"usr/include/my sdk", {"sdk"}}};
    RC_ASSERT(index.find(each) == expected);
  }
  const std::string other = *name;
  RC_ASSERT(index.find(other).size() == names.count(other));
}

RC_GTEST_PROP(CondaPlaceholder, IsReplacedWithoutMovingOtherStrings, (std::string tail)) {
  std::erase(tail, '/');
  const std::string nul(1, '\0');
  const std::string replaced =
      replace_in_c_strings("-L/long/lib:/long" + nul + tail, "/long", "/p");
  RC_ASSERT(replaced == "-L/p/lib:/p" + std::string(7, '\0') + tail);
}

}  // namespace
}  // namespace underpin
