#include "supply/prefix.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace underpin {
namespace {

/// Packages are unpacked beside a folder, `victim`, which none of them may change.
class Unpack : public testing::Test {
 protected:
  Unpack() {
    scratch_.shell(
        "mkdir -p draft victim/lib; echo prefix=/usr OLD > victim/a.pc;"
        "echo '\"/usr/include/kit\"' > victim/a.cmake; echo '#!/usr/bin/python3' > victim/tool");
    before_ = victim();
  }

  void TearDown() override { EXPECT_EQ(victim(), before_); }

  /// `script` runs in an empty folder, and leaves ../data.tar.
  fs::path deb(const std::string& name, const std::string& script) const {
    scratch_.shell(format("rm -rf in; mkdir in; (cd in; {}); ar r {} data.tar", script, name));
    return scratch_ / name;
  }

  fs::path conda_package(const std::string& script, const std::string& listed) const {
    scratch_.shell(format(R"(rm -rf in; mkdir -p in/info; cd in; {}
        echo '{{"paths": [{{"_path": "{}", "prefix_placeholder": "OLD"}}]}}' > info/paths.json
        tar -cjf ../a.tar.bz2 .)",
                          script, listed));
    return scratch_ / "a.tar.bz2";
  }

  void lay_out(const Paths& archives,
               PrefixContents::Kind kind = PrefixContents::Kind::extension) const {
    std::vector<PackageTree> trees;
    for (const fs::path& archive : archives) {
      trees.push_back({archive.native() + ".tree"});
      remove_tree(trees.back().folder);
      unpack_deb(archive, trees.back());
    }
    lay_out_prefix(trees, kind, draft(), "/p");
  }

  std::string text_of(const fs::path& file) const { return read_file(draft() / file, 1000); }
  const Scratch& scratch() const { return scratch_; }
  fs::path draft() const { return scratch_ / "draft"; }

 private:
  std::string victim() const {
    return scratch_.shell("find victim -printf '%p %i %n %m %s %T@\\n' | sort");
  }

  Scratch scratch_;
  std::string before_;
};

TEST_F(Unpack, AnAbsoluteNameLandsInThePrefix) {
  const fs::path outside = scratch() / "victim/new";
  lay_out({deb("a.deb", format("touch f; tar -P -cf ../data.tar --transform s,f,{}, f", outside))});
  EXPECT_TRUE(is_file(draft() / outside.relative_path()));
}

TEST_F(Unpack, OnePackageCannotWriteThroughALinkOfAnother) {
  const Paths archives = {deb("a.deb", "ln -s ../victim usr; tar -cf ../data.tar usr"),
                          deb("b.deb", "mkdir usr; touch usr/new; tar -cf ../data.tar usr/new")};
  lay_out(archives);
  EXPECT_TRUE(is_file(draft() / "usr/new"));
  EXPECT_FALSE(fs::is_symlink(draft() / "usr"));
}

TEST_F(Unpack, AHardLinkCannotReachOutside) {
  for (const char* target : {"../victim/a.pc", "out/a.pc"}) {
    const std::string script = format(
        "ln -s ../victim out; touch f; ln f g; tar -P -cf ../data.tar --transform s,^f,{},RSh out "
        "f g",
        target);
    EXPECT_THROW(lay_out({deb("a.deb", script)}), Error) << target;
  }
}

TEST_F(Unpack, RelocationFollowsNoLinkOutside) {
  const std::string script = format(R"(mkdir -p usr/lib/python3/dist-packages usr/include/kit
      ln -s {0}/a.pc {0}/a.cmake usr/lib; ln -s {0} usr/bin
      echo '${{_IMPORT_PREFIX}}/bin/env' > usr/lib/kit.cmake; tar -cf ../data.tar usr)",
                                    scratch() / "victim");
  lay_out({deb("a.deb", script)}, PrefixContents::Kind::separate);
  EXPECT_TRUE(fs::is_symlink(draft() / "usr/lib/a.pc"));
}

TEST_F(Unpack, ACondaPackageCannotListAFileOutsideItself) {
  for (const std::string& listed :
       Strings{"../victim/a.pc", "out/a.pc", scratch() / "victim/a.pc"}) {
    EXPECT_THAT(
        [&] {
          unpack_conda_packages({conda_package("ln -s ../victim out", listed)}, draft(), "/p");
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("outside itself")));
  }
}

TEST_F(Unpack, ACMakePackageFindsItsFilesInThePrefixOrOnTheSystem) {
  lay_out({deb("a.deb", R"(mkdir -p usr/lib usr/include/kit
      echo '"/usr/include/kit" "/usr/include" ${_IMPORT_PREFIX}/bin/env' > usr/lib/kit.cmake
      tar -cf ../data.tar usr)")});
  EXPECT_THAT(read_file(draft() / "usr/lib/kit.cmake", 1000),
              testing::StartsWith(R"("/p/usr/include/kit" "/usr/include")"));
  EXPECT_EQ(fs::read_symlink(draft() / "usr/bin/env"), "/usr/bin/env");
}

TEST_F(Unpack, TextNamesThePrefixOnlyForWhatHasMoved) {
  lay_out({deb("a.deb", R"(mkdir -p usr/bin usr/share/kit usr/share/aclocal; touch usr/share/kit/a
      printf '#!/bin/sh\nprefix="/usr"\ncat /usr/share/kit/a /usr/bin/env $D/usr/share/kit /usr\n' >usr/bin/kit
      echo /usr/share/kit > usr/share/aclocal/kit.m4; tar -cf ../data.tar usr)")});
  EXPECT_EQ(
      text_of("usr/bin/kit"),
      "#!/bin/sh\nprefix=\"/p/usr\"\ncat /p/usr/share/kit/a /usr/bin/env $D/usr/share/kit /usr\n");
  EXPECT_EQ(text_of("usr/share/aclocal/kit.m4"), "/usr/share/kit\n");
  EXPECT_THAT(read_file(scratch() / "a.deb.tree/files/usr/bin/kit", 1000),
              testing::Not(testing::HasSubstr("/p/")));
}

TEST_F(Unpack, OnlyASeparatePrefixKeepsWhatTheMachineHas) {
  const fs::path archive =
      deb("a.deb", "mkdir bin; touch bin/sh; ln -s sh bin/kit; tar -cf ../data.tar bin");
  lay_out({archive});
  EXPECT_FALSE(has_entry(draft() / "usr/bin/sh"));
  EXPECT_EQ(real_path(draft() / "bin/kit"), real_path("/bin/sh"));
  remove_tree(draft());
  lay_out({archive}, PrefixContents::Kind::separate);
  EXPECT_EQ(fs::read_symlink(draft() / "bin/kit"), "sh");
}

TEST_F(Unpack, ACMakePackageCanTellThatItHasMoved) {
  lay_out({deb("a.deb", R"sh(mkdir -p usr/share/kit; cd usr/share/kit
      echo 'get_filename_component(_realOrig "/usr/share/kit" REALPATH)' > kit.cmake
      cd -; tar -cf ../data.tar usr)sh")});
  EXPECT_THAT(text_of("usr/share/kit/kit.cmake"), testing::HasSubstr(" \"/usr/share/kit"));
}

TEST_F(Unpack, AChainOfLinksMayEndOnTheMachine) {
  lay_out({deb("a.deb",
               "mkdir bin; ln -s sh bin/inner; ln -s inner bin/outer; tar -cf ../data.tar bin")});
  EXPECT_EQ(real_path(draft() / "bin/outer"), real_path("/bin/sh"));
}

TEST_F(Unpack, AProgramsOwnFolderHasTheMachinesFilesToo) {
  lay_out(
      {deb("a.deb",
           "mkdir -p usr/include/linux; touch usr/include/linux/kit.h; tar -cf ../data.tar usr")});
  EXPECT_EQ(fs::read_symlink(draft() / "usr/include/linux/types.h"), "/usr/include/linux/types.h");
  EXPECT_FALSE(has_entry(draft() / "usr/include/stdio.h"));
}

}  // namespace
}  // namespace underpin
