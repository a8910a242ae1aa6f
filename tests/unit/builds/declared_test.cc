#include "builds/declared.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "builds/usual_command.h"

namespace underpin {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Strings required_in(const Declarations& declared) {
  Strings labels;
  for (const Declared& one : declared) {
    if (one.is_required) {
      labels.push_back(one.need.label());
    }
  }
  return labels;
}

Strings features_in(const Strings& words) {
  const BuildOptions options(words);
  Strings names;
  std::ranges::transform(options.features(), std::back_inserter(names), &Feature::name);
  return names;
}

class BuildFiles : public testing::Test {
 protected:
  void write(const fs::path& name, std::string_view text) const {
    make_folders((top() / name).parent_path());
    write_file(top() / name, text);
  }
  const fs::path& top() const { return folder_.path(); }

 private:
  TemporaryFolder folder_{fs::temp_directory_path()};
};

TEST(BuildOptions, NameTheFeaturesThatAreTurnedOn) {
  EXPECT_THAT(
      features_in({"--with-cares", "--with-ssl=gnutls", "--enable-libx264", "-DUSE_ZSTD=ON",
                   "-DP_WITH_HDF5:BOOL=1", "-Dseccomp=enabled", "-DFFT=FFTW3", "USE_LUA=1"}),
      ElementsAre("cares", "gnutls", "libx264", "ZSTD", "HDF5", "seccomp", "FFTW3", "LUA"));
  EXPECT_THAT(
      features_in({"--without-x", "--with-a=no", "--with-b=/opt/b", "-DUSE_C=OFF", "-Dd=auto",
                   "-DCMAKE_BUILD_TYPE=Release", "-DUSE_BUNDLED_E=ON", "--with-included-f"}),
      IsEmpty());
}

TEST(BuildOptions, NoticeAPlaceOfTheUsersOwn) {
  EXPECT_TRUE(BuildOptions({"-DCMAKE_PREFIX_PATH=/opt/x"}).names_own_places());
  EXPECT_TRUE(BuildOptions({"--with-hdf5=$HOME/hdf5"}).names_own_places());
  EXPECT_FALSE(BuildOptions({"--prefix=/opt/x", "--with-hdf5"}).names_own_places());
}

TEST_F(BuildFiles, CmakeRequiresOnlyWhatTheOptionsAreSureToReach) {
  write("CMakeLists.txt", R"(project(p C Fortran)
option(A "" ON)
option(B "" ON)
if(A AND NOT WIN32)
  find_package(ZLIB REQUIRED)
else()
  find_package(Never REQUIRED)
endif()
if(B)
  find_package(TurnedOff REQUIRED)
elseif(UNIX)
  add_subdirectory(part)
endif()
if(SOMETHING_FOUND)
  find_package(Perhaps REQUIRED)
endif()
function(unused)
  find_package(InFunction REQUIRED)
endfunction()
find_package(Optional)
)");
  write("part/CMakeLists.txt",
        "find_package(Own REQUIRED)\r\nfind_package(fmt CONFIG REQUIRED)\r\n"
        "if(X)\r\nreturn()\r\nendif()\r\nfind_package(Late REQUIRED)\r\n");
  write("cmake/FindOwn.cmake", "find_path(OWN_DIR NAMES own/own.h PATHS elsewhere)");
  EXPECT_THAT(required_in(declared_for_cmake(top(), BuildOptions({"-DB=OFF"}))),
              ElementsAre("gfortran", "zlib.h", "own/own.h", "fmtConfig.cmake"));
}

TEST_F(BuildFiles, CmakeHeedsAnOptionThatIsTurnedOffElsewhere) {
  const std::string guarded = "if(USE_A)\nfind_package(A REQUIRED)\nendif()\n";
  const BuildOptions none({});
  write("CMakeLists.txt", "option(USE_A a ON)\n" + guarded);
  EXPECT_THAT(required_in(declared_for_cmake(top(), none)), ElementsAre("AConfig.cmake"));
  EXPECT_THAT(required_in(declared_for_cmake(top(), none, {{"USE_A", "OFF"}})), IsEmpty());
  write("CMakeLists.txt", "option(USE_A a ON)\nset(USE_${name} OFF)\n" + guarded);
  EXPECT_THAT(required_in(declared_for_cmake(top(), none)), IsEmpty());
}

TEST_F(BuildFiles, MesonRequiresWhatHasNoWayOut) {
  write("meson.build", R"(a = dependency('a',  # dependency('comment')
  version: '>= 1')
dependency('optional', required: false)
dependency('bundled', fallback: ['x', 'y'])
dependency('asked', required: get_option('asked'))
dependency('unasked', required: get_option('unasked'))
if host_machine.system() == 'darwin'
  dependency('other')
endif
find_program('gperf')
cc.find_library('cap')
)");
  EXPECT_THAT(required_in(declared_for_meson(top(), BuildOptions({"-Dasked=enabled"}))),
              ElementsAre("a.pc", "asked.pc", "gperf", "-lcap"));
}

TEST_F(BuildFiles, AutoconfRequiresWhatEndsTheScript) {
  write("configure.ac", R"(AC_PROG_YACC
AC_PROG_LEX
PKG_CHECK_MODULES([A], [a >= 1.2 b])
PKG_CHECK_MODULES([C], [c], [], [have_c=no])
if test "$x" = yes; then
  PKG_CHECK_MODULES([D], [d])
fi
AS_IF([test "$y" = yes], [
PKG_CHECK_MODULES([E], [e])
])
dnl PKG_CHECK_MODULES([F], [f])
AC_CHECK_LIB(z, inflate, , AC_MSG_ERROR([no zlib, sorry]))
AC_CHECK_HEADER([g.h])
)");
  write("parse.y", "");
  write("scan.l", "");
  write("scan.c", "");
  EXPECT_THAT(required_in(declared_for_configure(top())),
              ElementsAre("bison", "a.pc", "b.pc", "-lz"));
}

TEST_F(BuildFiles, PyprojectRequiresItsUnconditionalModules) {
  write("pyproject.toml",
        "[build-system]\r\nrequires = [\r\n  'Cython>=0.29', # [why]\r\n"
        "  \"setuptools-scm[toml]\", 'tomli; python_version < \"3.11\"',\r\n]\r\n");
  EXPECT_THAT(required_in(declared_for_python(top())), ElementsAre("Cython", "setuptools_scm"));
}

TEST_F(BuildFiles, NoTextMakesANeedOutOfAComment) {
  const Strings pieces = {"(",
                          ")",
                          "[",
                          "]",
                          "'",
                          "'''",
                          "\"",
                          ",",
                          "\n",
                          " ",
                          "if",
                          "if(",
                          "else",
                          "else()",
                          "endif",
                          "endif()",
                          "fi",
                          "\\",
                          "dependency('a'",
                          "subdir('.')",
                          "NOT",
                          "AND",
                          "PKG_CHECK_MODULES",
                          "AC_CHECK_LIB(",
                          "find_package(",
                          "REQUIRED",
                          "include("};
  EXPECT_TRUE(rc::check([&] {
    const std::string text = join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
    const std::string comment =
        "# dependency('hidden') find_package(hidden) AC_CHECK_LIB(hidden)\n";
    for (const char* name : {"CMakeLists.txt", "meson.build", "configure.ac"}) {
      write(name, comment + text);
    }
    const BuildOptions none({});
    for (const Declarations& declared :
         {declared_for_cmake(top(), none), declared_for_meson(top(), none),
          declared_for_configure(top())}) {
      RC_ASSERT(std::ranges::none_of(
          declared, [](const Declared& one) { return contains_text(one.need.name, "hidden"); }));
    }
  }));
}

TEST_F(BuildFiles, TheUsualCommandKeepsAConfiguredTree) {
  EXPECT_FALSE(usual_command_in(top(), 2));
  write("configure.ac", "");
  EXPECT_EQ(usual_command_in(top(), 2)->command, "autoreconf -i && ./configure && make -j2");
  write("pyproject.toml", "[tool.ruff]");
  write("Makefile", "");
  write("config.status", "");
  EXPECT_EQ(usual_command_in(top(), 2)->command, "make -j2");
}

}  // namespace
}  // namespace underpin
