#include "audit/audit.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace underpin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string sha(64, 'a');

class Audited {
 public:
  explicit Audited(const std::string& top, const std::map<std::string, std::string>& others = {})
      : files_("/project") {
    files_.add("CMakeLists.txt", top);
    for (const auto& [name, text] : others) {
      files_.add(name, text);
    }
    audit_ = audit_project(files_, nullptr);
  }

  /// "name url@revision #hash if condition"
  Strings pins() const {
    Strings lines;
    const auto part = [](const char* start, const std::string& text) {
      return text.empty() ? "" : start + text;
    };
    for (const Pin& pin : audit_.survey.pins) {
      lines.push_back(pin.name + part(" ", pin.url.text) + part("@", pin.revision.text) +
                      part(" #", pin.hash.text) + part(" if ", condition_text(pin.guard)));
    }
    return lines;
  }

  std::string codes() const {
    Strings found;
    for (const Finding& finding : audit_.findings) {
      found.push_back(
          format("{} {}", severity_names.of(finding.severity), cause_codes.of(finding.cause)));
    }
    return join(found, ", ");
  }

  const Findings& findings() const { return audit_.findings; }
  const std::string& diff() const { return audit_.diff; }

 private:
  ProjectFiles files_;
  Audit audit_;
};

TEST(Audit, ReadsEachKindOfCommand) {
  EXPECT_THAT(Audited(R"(
    #[[ FetchContent_Declare(no URL https://h/no.zip)
    ]]
    EXTERNALPROJECT_ADD(a ${LOG} URL [=[https://h/a.zip]=] "https://m/a.zip" URL_MD5 AB TIMEOUT 5)
    FetchContent_Declare(b GIT_REPOSITORY https://h/b.git GIT_TAG V1 GIT_SHALLOW TRUE)
    file(DOWNLOAD https://h/c.bin ${out} EXPECTED_HASH SHA1=cd)
    CPMAddPackage("gh:o/d@1.2")
    CPMAddPackage("gl:o/e#main")
    CPMAddPackage("https://h/f.zip#MD5=ef")
    CPMAddPackage(NAME g GITHUB_REPOSITORY o/g VERSION 2.0 OPTIONS "A B")
    ExternalProject_Add(h DOWNLOAD_COMMAND wget https://h/h.tgz && tar xf h.tgz)
    ExternalProject_Add(local SOURCE_DIR here DOWNLOAD_COMMAND ""))")
                  .pins(),
              ElementsAre("a https://h/a.zip #ab", "a https://m/a.zip #ab", "b https://h/b.git@V1",
                          "c.bin https://h/c.bin #cd", "d https://github.com/o/d.git@v1.2",
                          "e https://gitlab.com/o/e.git@main", "f.zip https://h/f.zip #ef",
                          "g https://github.com/o/g.git@v2.0", "h https://h/h.tgz"));
}

TEST(Audit, FollowsAWrapperThatHandsBackKeywords) {
  const std::string wrapper = R"(
    function(describe_origin target)
      cmake_parse_arguments(ARG "" "REPOSITORY;TAG" "" ${ARGN})
      string(REPLACE "extern_" "" name ${target})
      string(TOUPPER ${name} name)
      set(origin GIT_REPOSITORY ${ARG_REPOSITORY})
      if(ARG_TAG)
        list(APPEND origin GIT_TAG ${ARG_TAG})
      endif()
      set(${name}_DOWNLOAD_CMD "${origin}" PARENT_SCOPE)
    endfunction())";
  const std::string use = R"(
    describe_origin(extern_log REPOSITORY ${HOST}/log.git TAG v4)
    ExternalProject_Add(extern_log ${LOG_ARGUMENTS} "${LOG_DOWNLOAD_CMD}" PREFIX p))";
  const Audited project(R"(
    if(NOT DEFINED HOST)
      set(HOST https://h)
    endif()
    include(external/log))",
                        {{"cmake/wrapper.cmake", wrapper}, {"cmake/external/log.cmake", use}});
  EXPECT_THAT(project.pins(), ElementsAre("extern_log https://h/log.git@v4"));
  EXPECT_THAT(Audited(use).codes(), "note unresolved-pin");
}

TEST(Audit, NeverJudgesAStaleValue) {
  const Audited project(R"(
    set(address http://h/old.zip)
    execute_process(COMMAND choose OUTPUT_VARIABLE address)
    FetchContent_Declare(a URL ${address} URL_HASH $ENV{SUM}))");
  EXPECT_THAT(project.pins(), ElementsAre("a ${address} #$ENV{SUM}"));
  EXPECT_EQ(project.codes(), "note unresolved-pin");
}

TEST(Audit, LeavesOutABranchThatStopsCmake) {
  EXPECT_THAT(Audited(R"(
    if(A)
      set(address https://h/a.zip)
    else()
      message(FATAL_ERROR no)
    endif()
    FetchContent_Declare(a URL ${address}))")
                  .pins(),
              ElementsAre("a https://h/a.zip if A"));
}

TEST(Audit, FollowsAReturnOutOfEachKindOfBlock) {
  const std::string choose = "set(v 1)\nif(A)\nreturn()\nendif()\nset(v 2)\n";
  const std::string pin = "\nFetchContent_Declare(a URL /${v})";
  const auto both_values = ElementsAre("a /1 if A", "a /2 if NOT A");
  EXPECT_THAT(Audited(choose + pin).pins(), ElementsAre("a /2 if NOT A"));
  EXPECT_THAT(Audited("include(c.cmake)" + pin, {{"c.cmake", choose}}).pins(), both_values);
  EXPECT_THAT(Audited("macro(m)\n" + choose + "endmacro()\nm()" + pin).pins(),
              ElementsAre("a /2 if NOT A"));
  EXPECT_THAT(Audited("set(v 0)\nadd_subdirectory(d)" + pin, {{"d/CMakeLists.txt", choose}}).pins(),
              ElementsAre("a /0"));
  EXPECT_THAT(Audited("set(v 2)\nadd_subdirectory(d)" + pin,
                      {{"d/CMakeLists.txt", "set(v 1)\nif(A)\nreturn(PROPAGATE v)\nendif()"}})
                  .pins(),
              both_values);
  EXPECT_THAT(Audited("set(v 1)\nif(A)\nif(B)\nreturn()\nendif()\nendif()" + pin).pins(),
              ElementsAre("a /1 if NOT B OR NOT A"));
  EXPECT_THAT(
      Audited("foreach(v 1 2 3)\nif(v STREQUAL \"2\")\nbreak()\nendif()" + pin + "\nendforeach()")
          .pins(),
      ElementsAre("a /1"));
}

TEST(Audit, GoesOnWhereAReturnHidesNothing) {
  const std::string pin = "\nFetchContent_Declare(a URL /${v})";
  EXPECT_THAT(Audited("include(c.cmake)" + pin,
                      {{"c.cmake", "if(SEEN)\nreturn()\nendif()\nset(SEEN ON)\nset(v 1)"}})
                  .pins(),
              ElementsAre("a /1"));
  EXPECT_THAT(Audited("set(v 1)\nforeach(x ${UNKNOWN})\nreturn()\nendforeach()" + pin).pins(),
              ElementsAre("a /1"));
  EXPECT_THAT(Audited("add_subdirectory(d)" + pin,
                      {{"d/CMakeLists.txt", "if(A)\nreturn()\nendif()\nset(v 1 CACHE STRING x)"}})
                  .pins(),
              ElementsAre("a /1"));
}

/// Calls f(ARGUMENTS) where an idle call is skipped: in a branch, after code that is not here.
std::string calling(const std::string& body, const std::string& arguments) {
  return format(
      "project(kit)\ninclude(absent.cmake)\nmacro(read path)\ninclude(${{path}})\nendmacro()\n"
      "function(f target)\n{}\ninclude(absent.cmake)\nendfunction()\nif(A)\nf({})\nendif()\n",
      body, arguments);
}

TEST(Audit, SpendsNoStepsOnIdleCalls) {
  const auto with_ending = [](const std::string& ending) {
    const std::string body =
        "foreach(a ${ARGN})\nforeach(b ${ARGN})\nforeach(c ${ARGN})\n"
        "set(file \"${c}" +
        ending +
        "\")\nread(${file})\nendforeach()\nendforeach()\nendforeach()\n"
        "add_library(${target} ${ARGN})";
    return Audited(calling(body, "core " + join(Strings(100, "a.cu"), " "))).codes();
  };
  EXPECT_EQ(with_ending(".depend"), "");
  EXPECT_EQ(with_ending(".txt"), "warning unresolved-pin");
}

TEST(Audit, FollowsACallThatMayReadAFileOfTheProject) {
  const std::map<std::string, std::string> files = {{"p.cmake", "FetchContent_Declare(a URL /a)"}};
  for (const char* body :
       {"include(p.cmake)", "include(p)", "include(${target})", "read(${ARGN})", "read(${outer})",
        "set(x ${target}.cmake)\nread(${x})", "set(x a.depend)\nset(x p)\ninclude(${x})",
        "set(x a.depend)\nstring(TOLOWER P x)\ninclude(${x})",
        "include(${outer})\nset(outer a.depend)",
        "if(target STREQUAL \"q\")\nset(outer a.depend)\nendif()\ninclude(${outer})",
        "if(target STREQUAL \"q\")\nset(outer a.depend)\nelse()\ninclude(${outer})\nendif()"}) {
    EXPECT_THAT(Audited("set(outer p)\n" + calling(body, "p p"), files).pins(),
                ElementsAre("a /a if A"))
        << body;
  }
}

TEST(Audit, FollowsACallThatMayNameATargetOrSetAVariable) {
  const std::string missing = "warning missing-target";
  EXPECT_EQ(Audited(calling("link_libraries(${ARGN})", "a kit::b")).codes(), missing);
  EXPECT_EQ(Audited(calling("link_libraries(kit::${target})", "b")).codes(), missing);
  EXPECT_EQ(Audited("set(x kit::b)\n" + calling("link_libraries(${x})", "a")).codes(), missing);
  EXPECT_THAT(Audited("set(v 1)\n" + calling("set(v 2 PARENT_SCOPE)", "a") +
                      "FetchContent_Declare(a URL /${v})")
                  .pins(),
              ElementsAre("a /2 if A", "a /1 if NOT A"));
}

TEST(Audit, ListsEachOriginOnceAndOnlyIfItCanBeTaken) {
  EXPECT_THAT(Audited(R"(
    set(v 1)
    if(A OR B)
      set(v 2)
    endif()
    if(A)
      FetchContent_Declare(a URL /${v})
    endif())")
                  .pins(),
              ElementsAre("a /2 if A"));
  EXPECT_THAT(Audited("if(A)\ninclude(c.cmake)\nendif()\nif(B)\ninclude(c.cmake)\nendif()",
                      {{"c.cmake", "FetchContent_Declare(a URL /1)"}})
                  .pins(),
              ElementsAre("a /1 if A OR B"));
}

TEST(Audit, TakesNoAddressBesideALocalFolder) {
  EXPECT_THAT(Audited(R"(
    if(LOCAL)
      set(folder ${CMAKE_BINARY_DIR}/a)
    endif()
    set(nothing "")
    kit_add_pkg(a URL https://h/a.zip DIR ${folder} LIBS a)
    kit_add_pkg(b URL https://h/b.zip DIR ${nothing} LIBS b)
    kit_add_pkg(c DIR vendor/c GIT_REPOSITORY https://h/c.git))")
                  .pins(),
              ElementsAre("a https://h/a.zip if NOT LOCAL", "b https://h/b.zip"));
}

/// Sets the variables that all packages share, and declares the pin.
std::string package(const std::string& name, const std::string& before = "",
                    const std::string& after = "") {
  return format(
      "{1}\nset(U https://h/{0}-1.0.zip)\nset(SUM {3})\n{2}\n"
      "kit_add_pkg({0} VER 1.0 URL ${{U}} SHA256 ${{SUM}})\n",
      name, before, after, sha);
}

TEST(Audit, SaysOnceThatAVariableIsLeftOver) {
  const Audited project(package("first") + "include(b.cmake)\ninclude(c.cmake)",
                        {{"b.cmake", package("second", "if(NOT X)", "endif()")},
                         {"c.cmake", package("third", "if(NOT X)", "endif()")}});
  EXPECT_THAT(project.pins(), ElementsAre("first https://h/first-1.0.zip #" + sha,
                                          "second https://h/second-1.0.zip #" + sha + " if NOT X",
                                          "third https://h/third-1.0.zip #" + sha + " if NOT X"));
  ASSERT_EQ(project.codes(), "warning unresolved-pin");
  EXPECT_EQ(project.findings()[0].summary,
            "U is left over from another package in some branches of second, third");
  EXPECT_EQ(project.findings()[0].evidence[0].text, "not set for second, if X");

  const Audited hash(package("first") + "kit_add_pkg(second URL https://h/b.zip SHA256 ${SUM})");
  EXPECT_EQ(hash.pins().back(), "second https://h/b.zip #${SUM}");
  EXPECT_EQ(hash.findings().at(0).subject, "SUM");
}

TEST(Audit, LetsPinsShareAnAddressOnPurpose) {
  EXPECT_EQ(Audited(package("codec") + "kit_add_pkg(tool URL ${U} SHA256 ${SUM})").codes(), "");
  const Audited project(package("codec") + package("codec_host", "if(X)", "endif()"));
  EXPECT_EQ(project.pins().size(), 3);
  EXPECT_EQ(project.codes(), "");
}

TEST(Audit, KeepsEachHashBesideItsAddressAmongManyPackages) {
  std::string text;
  Strings wanted;
  for (int i = 100; i < 140; ++i) {
    text += package(format("p{}", i), format("if(WITH_{})", i), "endif()");
    wanted.push_back(format("p{0} https://h/p{0}-1.0.zip #{1} if WITH_{0}", i, sha));
  }
  EXPECT_THAT(Audited(text).pins(), testing::IsSupersetOf(wanted));
}

TEST(Audit, ReadsListsOfPins) {
  const Audited project(
      "FetchContent_Declare(x URL ${DEP_URL_a} URL_HASH SHA1=${DEP_SHA1_a})",
      {{"cmake/deps.txt",
        "\xef\xbb\xbf#b;https://h/b;1\r\n\r\na; https://h/a.zip ;AB\r\nnumpy\r\n"},
       {".gitmodules", "[submodule \"s\"]\n\tbranch = main\n\turl = \"git@h:o/s.git\" # key\n"}});
  EXPECT_THAT(project.pins(), ElementsAre("s git@h:o/s.git", "a https://h/a.zip #ab"));
  EXPECT_EQ(project.codes(), "error checksum-mismatch, warning private-origin");
}

TEST(Audit, JudgesAPin) {
  const std::string hash = " URL_HASH SHA256=" + sha;
  const std::string git = "GIT_REPOSITORY https://h/a.git";
  const std::map<std::string, std::string> cases = {
      {"URL https://github.com/o/a/releases/download/v1/a.zip" + hash, ""},
      {"URL https://h/archive/a-1.0.zip" + hash, ""},
      {"URL ${CMAKE_SOURCE_DIR}/a.zip", ""},
      {"URL https://h/a.zip", "warning missing-hash"},
      {"URL https://h/a.zip URL_MD5 " + sha.substr(32), "note weak-hash"},
      {"URL https://h/a.zip URL_HASH " + sha, "error checksum-mismatch"},
      {"URL http://h/a.zip" + hash, "note insecure-url"},
      {"URL http://10.1.2.3/a.zip",
       "warning missing-hash, warning insecure-url, warning private-origin"},
      {"URL https://h/a.zip TLS_VERIFY OFF" + hash, "note insecure-url"},
      {"URL https://github.com/o/a/archive/v1.0.tar.gz" + hash, "note unstable-archive"},
      {"URL https://github.com/o/a/archive/v1/a-1.tar.gz" + hash, "note unstable-archive"},
      {"URL https://gitlab.com/o/a/-/archive/v1/a-v1.zip PATCH_COMMAND autoreconf -i" + hash,
       "warning archive-not-bootstrapped, note unstable-archive"},
      {"URL https://github.com/o/a/archive/refs/heads/r1.2.zip",
       "warning missing-hash, warning moving-pin"},
      {"URL https://github.com/openucx/ucx/archive/v1.9.0.zip CONFIGURE_COMMAND ./configure" + hash,
       "error archive-not-bootstrapped"},
      {"URL https://dl.bintray.com/a.zip" + hash, "error known-bad-pin"},
      {"URL https://dl.bintray.com/a.zip https://h/a.zip" + hash, "warning known-bad-pin"},
      {git, "warning moving-pin"},
      {git + " ${TAG_OPTIONS}", "note unresolved-pin"},
      {git + " ${SHALLOW_CLONE}", "warning moving-pin"},
      {"URL https://h/a.zip ${HASH_OPTIONS}", "note unresolved-pin"},
      {"VERSION 1.1.1k URL https://h/a-1.1.1w.zip" + hash, "warning pin-version-mismatch"},
      {git + " GIT_TAG origin/1.2", "warning moving-pin"},
      {git + " GIT_TAG 2.x", "warning moving-pin"},
      {git + " GIT_TAG release-1.8.0", ""},
      {git + " GIT_TAG deadbeef", ""},
      {git + " GIT_TAG release-2.1.12-stable", ""},
      {git + " GIT_TAG v2.1-stable", "warning moving-pin"},
      {git + " GIT_TAG Tls_1_1_1-stable", "warning moving-pin"},
      {"VERSION 2.0 GIT_REPOSITORY https://h/openos/opengl.git GIT_TAG openOS-22.03", ""},
      {"VERSION 2.0 GIT_REPOSITORY https://h/o/codec.git GIT_TAG codec-3.1",
       "warning pin-version-mismatch"},
      {"VERSION 2.0 " + git + " GIT_TAG release-3.1", "warning pin-version-mismatch"},
      {"VERSION 4.0.3 URL https://h/v4.0/a-4.0.5.zip" + hash, "warning pin-version-mismatch"},
      {"VERSION 1.2 URL https://h/a-1.20.zip" + hash, "warning pin-version-mismatch"},
      {"VERSION 1.1.1k URL https://h/OpenSSL_1_1_1k.zip" + hash, ""},
      {"VERSION 3.4.0 URL https://h/a-3.4-x86_64.zip" + hash, ""},
      {"VERSION 2.7 URL https://h/v2.7/a-ubuntu-18.04.zip" + hash, ""},
      {"VERSION 3.36.0 URL https://h/a-3360000.zip" + hash, ""}};
  for (const auto& [arguments, codes] : cases) {
    EXPECT_EQ(Audited(format("CPMAddPackage(NAME a {})", arguments)).codes(), codes) << arguments;
  }
}

TEST(Audit, ComparesOnlyMirrors) {
  const auto codes = [](const char* option, const char* first, const char* second) {
    return Audited(format("if({})\nset(u {})\nelse()\nset(u {})\nendif()\n"
                          "FetchContent_Declare(a URL ${{u}} URL_HASH SHA256={})",
                          option, first, second, sha))
        .codes();
  };
  EXPECT_EQ(codes("USE_MIRROR", "https://m/a-1.1.zip", "https://h/a-1.2.zip"),
            "warning mirror-mismatch");
  EXPECT_EQ(codes("CN", "https://gitee.com/a-1.1.zip", "https://h/a-1.2.zip"),
            "warning mirror-mismatch");
  EXPECT_EQ(codes("USE_MIRROR", "https://m/v1.2.0.zip", "https://h/a-1.2.tgz"), "");
  EXPECT_EQ(codes("WIN32", "https://m/a-1.1.zip", "https://h/a-1.2.zip"), "");
}

TEST(Audit, ComparesMirrorsOfAFileThatIsReadTwice) {
  const std::string file = R"(
    set(old ${GIVEN})
    if(old)
      set(v 1.0)
    else()
      set(v 2.0)
    endif()
    if(USE_MIRROR)
      set(u https://m/a-${v}.zip)
    else()
      set(u https://h/a-${v}.zip)
    endif()
    FetchContent_Declare(a URL ${u} URL_HASH SHA256=)" +
                           sha + ")";
  const Audited project("include(a.cmake)\ninclude(a.cmake)", {{"a.cmake", file}});
  EXPECT_EQ(project.pins().size(), 4);
  EXPECT_EQ(project.codes(), "");
}

TEST(Audit, KeepsTheVariablesOfAMovedAddress) {
  const std::string pin =
      "set(v 1.72.0)\nExternalProject_Add(b URL "
      "https://dl.bintray.com/boostorg/release/${v}/b.zip)";
  EXPECT_THAT(
      Audited(pin).diff(),
      HasSubstr("+ExternalProject_Add(b URL https://archives.boost.io/release/${v}/b.zip)"));
  EXPECT_THAT(Audited("ExternalProject_Add(b URL https://h/b.zip)").diff(), IsEmpty());
}

RC_GTEST_PROP(Audit, GivesLinesWithinAnyText, ()) {
  const auto piece = rc::gen::element<std::string>(
      "if(", "else()", "endif()", "set(a ", "foreach(a ", "endforeach()", "function(f ", "f(",
      "endfunction()", "list(APPEND a ", "ExternalProject_Add(", "CPMAddPackage(", " URL ", " MD5 ",
      "git://github.com/a", "${a}", "${", "}", "(", ")", ")\n", ")\n", "\"", "\\", "#", "[[", ";",
      " a ", "return()", "break()", "continue()", "macro(f)", "endmacro()", " AND ", " NOT ");
  const std::string text = join(*rc::gen::container<Strings>(piece), "");
  ProjectFiles files("/project");
  files.add("CMakeLists.txt", text);
  for (const Finding& finding : audit_project(files, nullptr).findings) {
    RC_ASSERT(finding.evidence.front().log_line.value_or(0) - 1 <=
              static_cast<std::size_t>(std::ranges::count(text, '\n')));
  }
}

TEST(Audit, NeverTakesAnOverwrittenValue) {
  const auto url_after = [](const std::string& commands) {
    return Audited(commands + "\nExternalProject_Add(a URL https://h/${V}.zip)").pins().at(0);
  };
  EXPECT_EQ(url_after("set(V 1 CACHE INTERNAL x)\nset(V 2 CACHE INTERNAL x)"), "a https://h/2.zip");
  EXPECT_EQ(url_after("set(V 1 CACHE STRING x)\nset(V 2 CACHE STRING x)"), "a https://h/1.zip");
  EXPECT_EQ(url_after("macro(m)\nset(V 2 CACHE STRING x)\nendmacro()\nset(V 1)\nm()"),
            "a https://h/1.zip");
  for (const char* commands :
       {"set(V 1)\nunset(V CACHE)", "set(V 1)\nset(N V)\nstring(APPEND ${N} 2)",
        "macro(m)\nset(V 2)\nendmacro()\nset(V 1)\nm()",
        "function(f)\nset(V 2 PARENT_SCOPE)\nendfunction()\nset(V 1)\nf()"}) {
    EXPECT_EQ(url_after(commands), "a https://h/${V}.zip") << commands;
  }
}

TEST(Audit, JudgesPinsBesideAManifestThatCannotBeRead) {
  EXPECT_EQ(Audited("ExternalProject_Add(a URL https://h/a-1.0.zip)",
                    {{"old/underpin.toml", "format = 9"}})
                .codes(),
            "warning missing-hash, warning unresolved-pin");
}

}  // namespace
}  // namespace underpin
